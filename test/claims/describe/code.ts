/** The prefix code that docs/reference/guarantees.md only counts, written out. It shares nothing with the checker or the engine. */

const binary = (value: bigint, bits: number) => (bits === 0 ? "" : value.toString(2).padStart(bits, "0"));
const bitsBelow = (count: bigint | number) => (count <= 1 ? 0 : (BigInt(count) - 1n).toString(2).length);

function eliasDelta(n: number) {
  const digits = n.toString(2);
  const length = digits.length.toString(2);
  return "0".repeat(length.length - 1) + length + digits.slice(1);
}

function choose(all: bigint, some: number) {
  let ways = 1n;
  for (let taken = 0n; taken < some; taken++) ways = (ways * (all - taken)) / (taken + 1n);
  return ways;
}

/** The combinatorial number system: a rising list's place among all of its length. */
const rankOf = (rising: bigint[]) => rising.reduce((rank, value, index) => rank + choose(value, index + 1), 0n);

function risingAt(rank: bigint, length: number, below: bigint) {
  const rising: bigint[] = [];
  for (let left = rank, place = length; place > 0; place--) {
    let [low, high] = [BigInt(place - 1), below];
    while (high - low > 1n) {
      const middle = (low + high) / 2n;
      if (choose(middle, place) <= left) low = middle;
      else high = middle;
    }
    rising.unshift(low);
    left -= choose(low, place);
  }
  return rising;
}

function ordersOf(counts: number[]) {
  let [orders, n] = [1n, 0n];
  for (const count of counts) {
    n += BigInt(count);
    orders *= choose(n, count);
  }
  return orders;
}

/** Walks the orders of a multiset in lexical order. `takes` says whether the next element is this one. */
function walk(counts: number[], takes: (position: number, index: number, orders: bigint) => boolean) {
  const left = [...counts];
  const n = counts.reduce((a, b) => a + b);
  let orders = ordersOf(counts);
  for (let position = 0; position < n; position++) {
    const share = (index: number) => (orders * BigInt(left[index])) / BigInt(n - position);
    const index = left.findIndex((count, index) => count > 0 && takes(position, index, share(index)));
    orders = share(index);
    left[index]--;
  }
}

const numberOf = (bits: string) => BigInt(`0b0${bits}`);

/**
 * Each choice of values and counts has an equal share of [0, 1), which its orders share equally. The word is the one
 * that, read as a binary fraction with whatever follows it, falls in this order's part. So pools are written last first.
 */
function tallyWord(values: bigint[], v: number, following: string) {
  const distinct = [...new Set(values)].sort((a, b) => (a < b ? -1 : 1));
  const counts = distinct.map((value) => values.filter((other) => other === value).length);
  const cuts = counts.slice(1).map((_, index) => BigInt(counts.slice(0, index + 1).reduce((a, b) => a + b) - 1));
  let order = 0n;
  walk(counts, (position, index, orders) => {
    if (distinct[index] !== values[position]) order += orders;
    return distinct[index] === values[position];
  });
  const [splits, orders] = [choose(BigInt(values.length - 1), cuts.length), ordersOf(counts)];
  const parts = choose(1n << BigInt(v), distinct.length) * splits * orders;
  const part = (rankOf(distinct) * splits + rankOf(cuts)) * orders + order;
  const [length, shift] = [bitsBelow(parts), BigInt(following.length)];
  const lacking = (part << (BigInt(length) + shift)) - numberOf(following) * parts;
  const unit = parts << shift;
  return eliasDelta(distinct.length) + binary((lacking + unit - 1n) / unit, length);
}

const elementsOf = (bytes: number[], width: number) =>
  Array.from({ length: bytes.length / width }, (_, index) =>
    bytes.slice(index * width, (index + 1) * width).reduceRight((value, byte) => value * 256n + BigInt(byte), 0n),
  );

/** `known` is the length of the reference's text. `following` is what will stand after the code. */
export function encode({ pools, pieces }, text: Uint8Array, known: number, following = "") {
  const contents: bigint[][] = pools.map(() => []);
  let [code, at, shift] = ["", 0, 0];
  for (const piece of pieces) {
    if ("pool" in piece) {
      const length = Number(piece.count) * pools[piece.pool].width;
      contents[piece.pool].push(...elementsOf([...text.subarray(at, at + length)], pools[piece.pool].width));
      code += `1${eliasDelta(Number(piece.count))}${binary(BigInt(piece.pool), bitsBelow(pools.length))}`;
      at += length;
      continue;
    }
    const address = Number(piece.from) - at === shift ? "0" : `1${binary(BigInt(piece.from), bitsBelow(known + at))}`;
    code += `0${eliasDelta(Number(piece.length))}${address}`;
    shift = Number(piece.from) - at;
    at += Number(piece.length);
  }
  let [headers, tail] = ["", following];
  for (const [index, { width, tally }] of [...pools.entries()].reverse()) {
    let v = 0;
    while (contents[index].some((value) => value % (1n << BigInt(8 * width - v)) !== 0n)) v++;
    const values = contents[index].map((value) => value >> BigInt(8 * width - v));
    headers = binary(BigInt(Math.log2(width)), 2) + Number(tally) + binary(BigInt(v), 7) + headers;
    tail = (tally ? tallyWord(values, v, tail) : values.map((value) => binary(value, v)).join("")) + tail;
  }
  const all = eliasDelta(pools.length + 1) + headers + eliasDelta(pieces.length) + code + tail;
  return all.slice(0, all.length - following.length);
}

/** Gives the text, and how many bits it took. */
export function decode(bits: string, reference: Uint8Array) {
  let used = 0;
  const take = (count: number) => {
    used += count;
    return numberOf(bits.slice(used - count, used));
  };
  const count = () => {
    const zeros = bits.indexOf("1", used) - used;
    const digits = Number(take(2 * zeros + 1));
    return 2 ** (digits - 1) + Number(take(digits - 1));
  };
  const tallied = (n: number, v: number) => {
    const d = count();
    const splits = choose(BigInt(n - 1), d - 1);
    const [cells, point, scale] = [
      choose(1n << BigInt(v), d) * splits,
      numberOf(bits.slice(used)),
      BigInt(bits.length - used),
    ];
    const cell = (point * cells) >> scale;
    const distinct = risingAt(cell / splits, d, 1n << BigInt(v));
    const ends = [-1, ...risingAt(cell % splits, d - 1, BigInt(n - 1)).map(Number), n - 1];
    const counts = distinct.map((_, index) => ends[index + 1] - ends[index]);
    const parts = cells * ordersOf(counts);
    let order = ((point * parts) >> scale) - cell * ordersOf(counts);
    const values: bigint[] = [];
    walk(counts, (_, index, orders) => {
      if (order < orders) return values.push(distinct[index]) > 0;
      order -= orders;
      return false;
    });
    used += bitsBelow(parts);
    return values;
  };

  const pools = Array.from({ length: count() - 1 }, () => ({
    width: 2 ** Number(take(2)),
    tally: take(1) === 1n,
    v: Number(take(7)),
    n: 0,
  }));
  let [at, shift] = [0, 0];
  const pieces = Array.from({ length: count() }, () => {
    const [isPool, size] = [take(1) === 1n, count()];
    if (isPool) {
      const pool = Number(take(bitsBelow(pools.length)));
      pools[pool].n += size;
      at += size * pools[pool].width;
      return { pool, size };
    }
    if (take(1) === 1n) shift = Number(take(bitsBelow(reference.length + at))) - at;
    at += size;
    return { from: at - size + shift, size };
  });
  const contents = pools.map(({ tally, v, n }) =>
    (tally ? tallied(n, v) : Array.from({ length: n }, () => take(v))).values(),
  );
  const source = [...reference];
  for (const { pool, from, size } of pieces) {
    for (let index = 0; index < size; index++) {
      if (pool === undefined) {
        source.push(source[from + index]);
        continue;
      }
      const { width, v } = pools[pool];
      const value = contents[pool].next().value << BigInt(8 * width - v);
      for (let byte = 0; byte < width; byte++) source.push(Number((value >> BigInt(8 * byte)) & 255n));
    }
  }
  return { text: Uint8Array.from(source.slice(reference.length)), used };
}
