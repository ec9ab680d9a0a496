//! Expressions that are equal to a smaller one, though none of their parts is. Those are what a peephole rule can be about,
//! whoever wrote it, and they are rare among random expressions.
//!
//! None is listed. Random ones are evaluated on bytes, until one has the same values as something smaller. A chance
//! agreement does no harm: it makes a near miss.

use crate::choose::Choose;
use fastrand::Rng;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

/// What an expression is on each of some inputs. A truth value is 0 or 1.
type Values = [u8; 48];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Sort {
    Number,
    Truth,
}
use Sort::{Number as N, Truth as T};

/// An op as idioms spell it, the sorts of its operands and of its result, and what it does.
type Word = (&'static str, &'static [Sort], Sort, fn([u8; 3]) -> u8);

const RING: &[Word] = &[
    ("addi", &[N, N], N, |[x, y, _]| x.wrapping_add(y)),
    ("subi", &[N, N], N, |[x, y, _]| x.wrapping_sub(y)),
    ("neg", &[N], N, |[x, ..]| x.wrapping_neg()),
];
const PRODUCT: &[Word] = &[("muli", &[N, N], N, |[x, y, _]| x.wrapping_mul(y))];
const BITS: &[Word] = &[
    ("andi", &[N, N], N, |[x, y, _]| x & y),
    ("ori", &[N, N], N, |[x, y, _]| x | y),
    ("xori", &[N, N], N, |[x, y, _]| x ^ y),
    ("not", &[N], N, |[x, ..]| !x),
];
const SHIFTS: &[Word] = &[
    ("shl", &[N, N], N, |[x, y, _]| x.wrapping_shl(y.into())),
    ("shr_u", &[N, N], N, |[x, y, _]| x.wrapping_shr(y.into())),
    ("shr_s", &[N, N], N, |[x, y, _]| (x as i8).wrapping_shr(y.into()) as u8),
    ("rotl", &[N, N], N, |[x, y, _]| x.rotate_left(y.into())),
    ("rotr", &[N, N], N, |[x, y, _]| x.rotate_right(y.into())),
];
const EXTREMES: &[Word] = &[
    ("minui", &[N, N], N, |[x, y, _]| x.min(y)),
    ("maxui", &[N, N], N, |[x, y, _]| x.max(y)),
    ("minsi", &[N, N], N, |[x, y, _]| (x as i8).min(y as i8) as u8),
    ("maxsi", &[N, N], N, |[x, y, _]| (x as i8).max(y as i8) as u8),
    ("absi", &[N], N, |[x, ..]| (x as i8).unsigned_abs()),
];
const EQUALITY: &[Word] =
    &[("eq", &[N, N], T, |[x, y, _]| (x == y).into()), ("ne", &[N, N], T, |[x, y, _]| (x != y).into())];
const ORDER: &[Word] = &[
    ("ult", &[N, N], T, |[x, y, _]| (x < y).into()),
    ("ule", &[N, N], T, |[x, y, _]| (x <= y).into()),
    ("ugt", &[N, N], T, |[x, y, _]| (x > y).into()),
    ("uge", &[N, N], T, |[x, y, _]| (x >= y).into()),
    ("slt", &[N, N], T, |[x, y, _]| ((x as i8) < y as i8).into()),
    ("sle", &[N, N], T, |[x, y, _]| (x as i8 <= y as i8).into()),
    ("sgt", &[N, N], T, |[x, y, _]| (x as i8 > y as i8).into()),
    ("sge", &[N, N], T, |[x, y, _]| (x as i8 >= y as i8).into()),
];
const LOGIC: &[Word] = &[
    ("andi", &[T, T], T, |[x, y, _]| x & y),
    ("ori", &[T, T], T, |[x, y, _]| x | y),
    ("xori", &[T, T], T, |[x, y, _]| x ^ y),
    ("select", &[T, T, T], T, |[test, x, y]| if test == 1 { x } else { y }),
];
const CHOICE: &[Word] = &[("select", &[T, N, N], N, |[test, x, y]| if test == 1 { x } else { y })];
const COUNTING: &[Word] = &[("extui", &[T], N, |[x, ..]| x), ("extsi", &[T], N, |[x, ..]| x.wrapping_neg())];

/// The ops that meet in one expression, and how often.
const ALGEBRAS: [(usize, &[&[Word]]); 11] = [
    (6, &[BITS]),
    (2, &[BITS, EQUALITY]),
    (3, &[RING, PRODUCT, EQUALITY]),
    (3, &[RING, BITS]),
    (2, &[EXTREMES, RING]),
    (2, &[EXTREMES, EQUALITY, ORDER]),
    (1, &[RING, BITS, EQUALITY, ORDER]),
    (2, &[SHIFTS, BITS, RING]),
    (3, &[EQUALITY, ORDER, LOGIC]),
    (2, &[EQUALITY, ORDER, CHOICE, COUNTING]),
    (2, &[EQUALITY, ORDER, CHOICE, BITS, RING]),
];

/// Every expression of up to this many ops is known by its values.
const SMALL: usize = 2;

/// How many expressions are drawn before any will do.
const TRIES: usize = 60;

#[derive(Clone)]
struct Leaf(&'static str, Sort, Values);

static LEAVES: LazyLock<[Leaf; 8]> = LazyLock::new(|| {
    let rng = &mut Rng::with_seed(0);
    let mut byte = || if rng.bool() { *rng.pick(&[0, 1, 0x7f, 0x80, 0xff]) } else { rng.u8(..) };
    let [x, y, z] = ["x", "y", "z"].map(|name| Leaf(name, N, std::array::from_fn(|_| byte())));
    let constant = |name, sort, value| Leaf(name, sort, [value; _]);
    [
        x,
        y,
        z,
        constant("0", N, 0),
        constant("1", N, 1),
        constant("-1", N, 0xff),
        constant("false", T, 0),
        constant("true", T, 1),
    ]
});

struct Algebra {
    words: Vec<Word>,
    /// The fewest ops that give these values.
    fewest: FxHashMap<(Sort, Values), usize>,
}

static TABLES: LazyLock<Vec<(usize, Algebra)>> =
    LazyLock::new(|| ALGEBRAS.iter().map(|(weight, groups)| (*weight, Algebra::new(groups.concat()))).collect());

fn apply(word: &Word, operands: &[Values]) -> Values {
    let [x, y, z] = [0, 1, 2].map(|at| &operands[at.min(operands.len() - 1)]);
    std::array::from_fn(|lane| word.3([x[lane], y[lane], z[lane]]))
}

impl Algebra {
    fn new(words: Vec<Word>) -> Algebra {
        let mut fewest: FxHashMap<_, _> = LEAVES.iter().map(|leaf| ((leaf.1, leaf.2), 0)).collect();
        for size in 1..=SMALL {
            let known = fewest.iter().map(|(&(sort, values), &size)| ((sort, size), values)).into_group_map();
            for word in &words {
                let splits = word.1.iter().map(|_| 0..size).multi_cartesian_product();
                for sizes in splits.filter(|sizes| sizes.iter().sum::<usize>() == size - 1) {
                    let choices = |(&sort, size)| known.get(&(sort, size)).into_iter().flatten().copied();
                    for operands in word.1.iter().zip(sizes).map(choices).multi_cartesian_product() {
                        fewest.entry((word.2, apply(word, &operands))).or_insert(size);
                    }
                }
            }
        }
        Algebra { words, fewest }
    }

    fn simplifies(&self, sort: Sort, values: Values, size: usize) -> bool {
        self.fewest.get(&(sort, values)).is_some_and(|&fewest| fewest < size)
    }
}

/// Draws expressions in one algebra, writing each as it goes.
struct Search<'a> {
    algebra: &'a Algebra,
    rng: Rng,
    variables: usize,
    constant_percent: usize,
    text: String,
}

impl Search<'_> {
    /// An expression of this many ops, which does or does not simplify as asked, and none of whose parts does.
    fn expression(&mut self, sort: Sort, size: usize, simplifies: bool) -> Option<Values> {
        if size == 0 {
            let leaves = match sort {
                T => &LEAVES[6..],
                N if self.rng.percent(self.constant_percent) => &LEAVES[3..6],
                N => &LEAVES[..self.variables],
            };
            let Leaf(name, _, values) = self.rng.pick(leaves);
            self.text += name;
            return Some(*values);
        }
        let start = self.text.len();
        (0..if simplifies { TRIES } else { 3 }).find_map(|_| {
            self.text.truncate(start);
            self.application(sort, size).filter(|&values| self.algebra.simplifies(sort, values, size) == simplifies)
        })
    }

    fn application(&mut self, sort: Sort, size: usize) -> Option<Values> {
        let words = &self.algebra.words;
        let word = words
            .iter()
            .filter(|word| word.2 == sort)
            .nth(self.rng.below(words.iter().filter(|word| word.2 == sort).count()))?;
        let (mut sizes, mut operands) = ([0; 3], [[0; _]; 3]);
        // A test that is a constant would settle everything.
        sizes[0] = usize::from(word.1[0] == T && size > 1);
        (sizes[0] + 1..size).for_each(|_| sizes[self.rng.below(word.1.len())] += 1);
        self.text.extend(["(", word.0]);
        for (at, &sort) in word.1.iter().enumerate() {
            self.text += " ";
            operands[at] = self.expression(sort, sizes[at], false)?;
        }
        self.text += ")";
        Some(apply(word, &operands))
    }
}

/// Such an expression, as the pattern of an idiom. Now and then a variable is a constant.
pub fn pattern(source: &mut impl Choose) -> Option<String> {
    let (algebra, rng) = (source.weighted(&TABLES), Rng::with_seed(source.bits(32) as u64));
    let (variables, constant_percent) = (*source.pick(&[2, 3, 2]), *source.pick(&[0, 0, 15, 35]));
    let (sort, size) = (source.pick(&algebra.words).2, *source.pick(&[2, 1, 2, 3, 3, 3, 3, 4, 4, 4, 5]));
    let mut search = Search { algebra, rng, variables, constant_percent, text: String::new() };
    search.expression(sort, size, true)?;
    Some(if source.one_in(6) { search.text.replace(" y", " c").replace(" z", " d") } else { search.text })
}
