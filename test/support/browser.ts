import { once } from 'node:events';
import { createServer } from 'node:http';
import { chromium, type Browser, type BrowserContextOptions } from 'playwright-core';
import { onPath } from './tools';

const executablePath = process.env.STOWAGE_CHROMIUM || onPath('chromium') || onPath('chromium-browser');

export const BROWSER_NEEDS = { 'chromium (on PATH, or in STOWAGE_CHROMIUM)': executablePath };

/** Starts Chromium and a server on loopback for the tests of a suite, and gives the function that opens a page. */
export function useBrowser() {
  let browser: Browser;
  let html = '';
  const server = createServer((_, response) =>
    response.writeHead(200, { 'content-type': 'text/html' }).end(html),
  );
  beforeAll(async () => {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
  });
  afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
  afterAll(async () => {
    await browser?.close();
    server.closeAllConnections();
    server.close();
  });

  /** `requests` has every path that the page asks for, and `problems` its errors and what its policy has refused. */
  return async (text: string, options: BrowserContextOptions = {}) => {
    html = text;
    const page = await browser.newPage(options);
    const requests: string[] = [];
    const problems: string[] = [];
    page.on('request', (request) => requests.push(new URL(request.url()).pathname));
    page.on('pageerror', (error) => problems.push(error.message));
    page.on('console', (message) => problems.push(message.text()));
    await page.goto(`http://127.0.0.1:${(server.address() as { port: number }).port}/`);
    return { page, requests, problems };
  };
}
