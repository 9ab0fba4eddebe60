// As many columns as let all tiles fit the screen. Where they would get too small, the wall scrolls.

const GAP_REM = 0.5;
const CAPTION_REM = 2.1;
const SMALLEST_REM = 7;
const BESIDE_ENLARGED_REM = 10;
const narrow = matchMedia("(width < 56rem)");

export function arrange(wall, count, hasEnlarged) {
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  const [width, height] = [wall.clientWidth / rem, wall.parentElement.clientHeight / rem];
  const tileWidth = (columns) => (width + GAP_REM) / columns - GAP_REM;
  const fitted = (columns) => {
    const rowHeight = (height + GAP_REM) / Math.ceil(count / columns) - GAP_REM;
    return Math.min(tileWidth(columns), ((rowHeight - CAPTION_REM) * 16) / 9);
  };
  let columns = 1;
  for (let more = 2; more <= count && tileWidth(more) >= SMALLEST_REM; more++) {
    if (fitted(more) > fitted(columns)) columns = more;
  }
  let size = Math.max(fitted(columns), Math.min(SMALLEST_REM, tileWidth(columns)));
  if (narrow.matches || hasEnlarged) {
    columns = narrow.matches && count < 5 && !hasEnlarged ? 1 : Math.max(2, Math.floor(width / BESIDE_ENLARGED_REM));
    size = tileWidth(columns);
  }
  wall.style.gridTemplateColumns = `repeat(${columns}, ${Math.floor(size * rem)}px)`;
}
