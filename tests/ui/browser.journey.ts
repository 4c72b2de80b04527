import { chromium, expect, test } from '@playwright/test'
import { once } from 'node:events'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { expectAccessible, fillEditor, saved } from '../support/app'
import { spawnCli } from '../support/cli'
import { read, tempDir } from '../support/project'
import { findChromium } from '../support/runtimes.js'

test('with no display, the same app is served to a browser @browser', async () => {
  const home = tempDir()
  const server = spawnCli(
    ['open', ...(process.platform === 'linux' ? [] : ['--web'])],
    { CALLSHEET_HOME: home, DISPLAY: '', WAYLAND_DISPLAY: '' },
    home,
  )
  const browser = await chromium.launch({ executablePath: findChromium() })
  try {
    let url = ''
    for await (const line of createInterface(server.stdout)) if ((url = /http:\S+/.exec(line)?.[0] ?? '')) break
    const page = await (await browser.newContext()).newPage()
    const origins = new Set()
    page.on('request', (request) => origins.add(new URL(request.url()).origin))
    await page.goto(url)
    await page.getByRole('button', { name: /课程通知助手/ }).click()
    await page.getByRole('button', { name: 'Run all' }).click()
    await expect(page.getByRole('complementary')).toContainText('9 of 9 passed')

    await page.getByRole('tab', { name: 'Playground' }).click()
    await page.getByRole('textbox', { name: 'Message' }).fill('作业什么时候交？')
    await page.keyboard.press('Enter')
    await expect(page.getByRole('log')).toContainText('get_course_notice')
    await page.getByRole('button', { name: 'Save as case' }).waitFor()
    await expectAccessible(page, 'browser')

    await fillEditor(page, 'Description', '按主题查询课程通知。')
    await saved(page)
    expect(read(join(home, 'projects/course-notices'), 'tools/get_course_notice.yaml')).toContain(
      'description: |-\n  按主题查询课程通知。\nparameters:',
    )
    expect([...origins]).toEqual([new URL(url).origin])
  } finally {
    await browser.close()
    server.kill()
    await once(server, 'exit')
  }
})
