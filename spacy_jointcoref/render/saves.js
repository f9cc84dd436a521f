// The files that the page saves and opens.

let lastSaved = 0;

// A browser renames a second download without telling the page, so each save has a name of its own.
// `jointcoref train` reads the code of the page and the time from it, and refuses an outdated save.
function nextFileName(records) {
  let code = 0;
  for (const { text } of records) for (let i = 0; i < text.length; i++) code = (code * 31 + text.charCodeAt(i)) % 1679609;
  lastSaved = Math.max(Date.now(), lastSaved + 1000);
  const local = new Date(lastSaved - new Date().getTimezoneOffset() * 60_000).toISOString();
  return `corrected-${code.toString(36).padStart(4, "0")}-${local.slice(0, 19).replace(/[-:]/g, "").replace("T", "-")}.jsonl`;
}

// Returns the file's name.
function download(records) {
  // JSON allows these three as they are, but many readers of lines would break a record at them.
  const escaped = (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const lines = records.map((record) => `${JSON.stringify(record).replace(/[\x85\u2028\u2029]/g, escaped)}\n`);
  const href = URL.createObjectURL(new Blob(lines, { type: "application/jsonl" }));
  const name = nextFileName(records);
  withAttributes(element("a"), { href, download: name }).click();
  return name;
}

// Each record of a saved file after its sheet, if the page has one. Undefined for any other file.
async function readSaved(file, sheets) {
  const free = new Set(sheets);
  try {
    const records = (await file.text()).split("\n").filter((line) => line.trim()).map((line) => JSON.parse(line));
    const pairs = records.map((record) => {
      const same = [...free].filter(({ text }) => text.string === record.text);
      const owner = same.find(({ corrections }) => corrections.source.id === record.id) ?? same[0];
      free.delete(owner);
      return [owner, record];
    });
    return pairs.length && pairs.every(([owner, record]) => !owner || owner.corrections.isSound(record)) ? pairs : undefined;
  } catch {
    return undefined;
  }
}
