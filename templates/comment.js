// Keeps one comment up to date. It installs nothing, and takes the report only as text.
const fs = require('node:fs');
const { env } = process;

async function call(method, url, body) {
  const headers = { authorization: `Bearer ${env.TOKEN}`, 'content-type': 'application/json' };
  const response = await fetch(url, { method, headers, body: body && JSON.stringify({ body }) });
  if (!response.ok) throw new Error(`${method} ${url} answers ${response.status}.`);
  return { data: await response.json(), hasMore: /rel="next"/.test(response.headers.get('link')) };
}

function report() {
  const isWritten = fs.lstatSync(env.REPORT, { throwIfNoEntry: false })?.isFile();
  const text = isWritten ? fs.readFileSync(env.REPORT, 'utf8') : '';
  if (!text.startsWith('## Stowage: '))
    return '## Stowage: could not review this change\n\nThe log of the review job says why.\n';
  const isHeadlineTrue = env.RESULT === 'success' || /^.*(is blocked|could not review)/.test(text);
  const shown = isHeadlineTrue
    ? text
    : text.replace(/.*/, '## Stowage: the review job failed, as its log shows');
  // GitLab takes a line that starts with a slash for a command, such as /merge.
  return shown.replace(/^\//gm, '\\/') + (env.REPORT_URL ? `\n[The full report](${env.REPORT_URL})\n` : '');
}

async function main() {
  const marker = `<!-- ${env.MARKER} -->`;
  const body = `${report()}\nThis is about commit ${env.COMMIT}.\n\n${marker}`;
  const me = env.AUTHOR_URL ? String((await call('GET', env.AUTHOR_URL)).data.id) : env.AUTHOR;
  const isMine = ({ user, author = user, body }) =>
    [author?.login, String(author?.id)].includes(me) && body.trimEnd().endsWith(marker);
  for (let page = 1; ; page += 1) {
    const { data, hasMore } = await call('GET', `${env.COMMENTS_URL}?per_page=100&page=${page}`);
    const mine = data.find(isMine);
    if (mine) return call(env.EDIT_METHOD, `${env.EDIT_URL}/${mine.id}`, body);
    if (!hasMore) return call('POST', env.COMMENTS_URL, body);
  }
}

main().catch((error) => {
  console.error(`The comment was not written. ${error.message}`, error.cause?.code ?? '');
  process.exitCode = 1;
});
