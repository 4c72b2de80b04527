name: get_weather
description: Current weather for one city. Returns its temperature and sky, to tell how warm or cold it is now.
category: weather
parameters:
  type: object
  properties:
    city:
      type: string
      description: City name in English, such as Beijing
      examples: [Beijing, Shanghai, Harbin]
    unit:
      type: string
      description: The scale of the temperature
      enum: [celsius, fahrenheit]
      default: celsius
  required: [city]
fixtures:
  - when: { city: { $text: beijing }, unit: fahrenheit }
    result: { temperature: 77.5, unit: fahrenheit, sky: clear }
  - when: { city: { $text: beijing } }
    result: { temperature: 25.3, unit: celsius, sky: clear }
  - when: { city: { $text: shanghai } }
    result: { temperature: 28.1, unit: celsius, sky: cloudy }
  - when: { city: { $text: harbin } }
    result: { temperature: 12.6, unit: celsius, sky: windy }
  - error: No weather for that city. Known cities are Beijing, Shanghai and Harbin.
