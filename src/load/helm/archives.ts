import { posix } from 'node:path';
import { gzipSync } from 'node:zlib';
import { Header } from 'tar/header';
import { Pax } from 'tar/pax';
import { isArchiveNote, type ArchiveNote, type ChartFiles } from './chart-files';
import { withLocalSchemas } from './schemas';

const BLOCK = 512;

function pack(files: ChartFiles): Buffer {
  const entries = [...files].flatMap(([file, content]) => {
    const path = `chart/${file}`;
    const header = new Header({ path, size: content.length, type: 'File', mode: 0o644, mtime: new Date(0) });
    const block = Buffer.alloc(BLOCK);
    const longName = header.encode(block) ? [new Pax({ path }).encode()] : [];
    return [...longName, block, content, Buffer.alloc((BLOCK - (content.length % BLOCK)) % BLOCK)];
  });
  return gzipSync(Buffer.concat([...entries, Buffer.alloc(2 * BLOCK)]), { level: 1 });
}

/**
 * A chart as it is written to disk for Helm. Subcharts that Argo CD has as archives are packed again, because a
 * `.helmignore` applies to an archive as a whole, and never to the files in it.
 */
export function filesForHelm(chart: ChartFiles): ChartFiles {
  const files = new Map(withLocalSchemas(chart));
  const innermostFirst = [...files]
    .filter(([path]) => isArchiveNote(path))
    .sort(([a], [b]) => b.length - a.length);
  for (const [folder, note] of innermostFirst) {
    const { name, leftOut = [] } = JSON.parse(note.toString()) as ArchiveNote;
    const isLeftOut = new Set(['', ...leftOut]);
    const inside = new Map<string, Buffer>();
    for (const [path, content] of files) {
      if (!path.startsWith(folder)) continue;
      files.delete(path);
      if (!isLeftOut.has(path.slice(folder.length))) inside.set(path.slice(folder.length), content);
    }
    files.set(posix.join(posix.dirname(folder), posix.basename(name)), pack(inside));
  }
  return files;
}
