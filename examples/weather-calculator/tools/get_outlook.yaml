# This description is vague on purpose, and the case `rain-tomorrow` fails because of it.
name: get_outlook
description: Gets data.
category: weather
parameters:
  type: object
  properties:
    city:
      type: string
      description: City name in English, such as Beijing
      examples: [Beijing, Shanghai, Harbin]
  required: [city]
fixtures:
  - when: { city: { $text: shanghai } }
    result: Tomorrow brings showers, with an 80% chance of rain.
  - result: Tomorrow stays dry, with a 5% chance of rain.
