// Round numbers.

// tidy drops the noise of binary arithmetic, so that three steps of 0.1 are 0.3.
export const tidy = number => Number(number.toPrecision(12));

export const snapped = (number, step) => tidy(Math.round(number / step) * step);

// roundAbove is the least of 1, 2 or 5 times a power of ten that is not below a number.
export function roundAbove(number) {
  const power = 10 ** Math.floor(Math.log10(number));
  return power * ([1, 2, 5].find(factor => factor * power >= number) ?? 10);
}
