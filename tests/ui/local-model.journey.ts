import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, expectAccessible, openInSidebar, saved, test } from '../support/app'
import { startHub } from '../support/hub'
import { lacksTestModel, TEST_MODEL } from '../support/needs'
import { read } from '../support/project'

const GRANITE = 'ibm-granite/granite-4.0-350m-GGUF/granite-4.0-350m-Q8_0.gguf'
const REWORDED = 'The day as MM/DD/YYYY, such as 12/31/2026.'
const SLOW = { timeout: 150_000 }

test.skip(lacksTestModel())

test('download a real model, run the example on it, read its diff, and mend it as the README does', async ({
  launch,
}) => {
  test.setTimeout(400_000)
  const hub = await startHub({ [GRANITE]: readFileSync(TEST_MODEL) })
  const { page, home } = await launch({ env: { HF_ENDPOINT: hub.url } })
  const panel = page.getByRole('complementary')
  await page.getByRole('button', { name: /Weather desk/ }).click()
  await panel.getByRole('button', { name: 'Use a real model on this machine' }).click()
  const offer = page.getByRole('dialog').getByRole('group', { name: 'Granite 4.0 350M' })
  await expect(offer).toContainText('378 MB · about 1 GB of memory · Apache 2.0')
  expect(hub.requests).toEqual([])

  hub.faults.holdAfter = 150_000_000
  await offer.getByRole('button', { name: 'Download' }).click()
  await expect(offer).toContainText('150 MB of 378 MB')
  await expectAccessible(page, 'local-offer')
  await offer.getByRole('button', { name: 'Pause' }).click()
  hub.faults.holdAfter = undefined
  await offer.getByRole('button', { name: 'Resume' }).click()
  await expect(panel.getByRole('button', { name: 'Model: granite-4.0-350m' })).toBeVisible(SLOW)
  await expect(panel).toContainText('A small model’s preferences may not be a large one’s.')
  await expect(panel).not.toContainText('stand-in')

  // Whole conversations for all ten cases would take three times as long.
  const toggleFirstTurn = async () => {
    await panel.getByRole('button', { name: 'Run options' }).click()
    await page.getByRole('checkbox', { name: /First turn/ }).click()
    await page.keyboard.press('Escape')
  }
  await toggleFirstTurn()
  await panel.getByRole('button', { name: 'Run all' }).click()
  await expect(panel).toContainText(/\d of (9|10) passed/, SLOW)
  await expect(panel.getByRole('button', { name: 'Run all' })).toBeEnabled(SLOW)
  await openInSidebar(page, 'rain-forecast')
  await expect(panel.getByRole('row', { name: /date.*03\/05\/2026.*2026-03-05/ })).toBeVisible()

  await panel.getByRole('button', { name: 'Edit date', exact: true }).click()
  await expectAccessible(page, 'local-diff')
  await page.getByRole('textbox', { name: 'Description of date' }).fill(REWORDED)
  await toggleFirstTurn()
  await panel.getByRole('button', { name: 'Run this case again' }).click()
  await panel.getByRole('radio', { name: 'Transcript' }).click()
  await expect(panel).toContainText('Showers, with an 80% chance of rain.', SLOW)
  await expect(panel.locator('.finding')).toHaveCount(0)

  await saved(page)
  expect(read(join(home, 'projects/weather-calculator'), 'callsheet.yaml')).toContain(`model: hf:${GRANITE}`)
  await openInSidebar(page, 'Models and keys')
  await page
    .getByRole('main')
    .getByRole('button', { name: /granite-4.0-350m-Q8_0 on this machine/ })
    .click()
  await expect(page.getByRole('main')).toContainText('Downloaded')
  await expectAccessible(page, 'local-form')
})
