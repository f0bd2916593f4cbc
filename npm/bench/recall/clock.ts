const realNow = Date.now;

/** Stops the clock that Carryover reads at `date`, or with none lets it run again. */
export function setClock(date?: string | number): void {
  Date.now = date === undefined ? realNow : () => new Date(date).getTime();
}
