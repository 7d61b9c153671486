// The lines of the user's code that exploration did not get through.

/** "3, 7-9" for [3, 7, 8, 9]. */
function lineRanges(lines = []) {
  const ranges = [];
  for (const line of lines) {
    if (ranges.at(-1)?.[1] === line - 1) {
      ranges.at(-1)[1] = line;
    } else {
      ranges.push([line, line]);
    }
  }
  return ranges.map(([first, last]) => (first === last ? first : `${first}-${last}`)).join(", ");
}

function linesTopic(result) {
  const files = result.verdict === "violation" ? [] : result.evidence?.explore?.lines?.files;
  return topic("Lines of your code", files, () => [
    table(["File", "Never ran", "Ran in part", "Never ran in a race", "Lines raced"],
      files.map(({ file, never_ran, partly_ran, never_raced, raced = [] }) => [
        code(file), lineRanges(never_ran), lineRanges(partly_ran), lineRanges(never_raced),
        grouped(raced.length)]), 4),
    aside("Of the functions that the adapter reaches, in exploration. ",
      "The verdict does not speak for a line that never ran.")]);
}
