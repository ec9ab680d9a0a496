//! The algebra that optimisers know, in words that every dialect has, now and then with one word changed.

use super::dialect::Dialect;
use super::draft::{computed, moved};
use super::values::{Domain, NOTABLE};
use super::writer::Writer;
use itertools::Itertools;
use lockstep_ir::{Element, Value};
use rustc_hash::FxHashMap;

/// In postfix. `x`, `y` and `z` are tensors, `c` and `d` constants, and `?` stands for any word of one operand.
const FORMULAS: [&str; 54] = [
    // Identities, and constants that can be brought together.
    "x 0 add",
    "0 x sub",
    "x 1 mul",
    "x 0 mul",
    "1 x div",
    "x x sub",
    "x x div",
    "x x add x add",
    "x c add d add",
    "c x sub d sub",
    "x c mul d mul",
    "x c div d div",
    "x c add d mul",
    "x c mul d add",
    "x c div",
    "x c quot",
    "x x c quot c mul sub",
    "x c rem",
    "x c rem c rem",
    "x 2 pow",
    "x 0.5 pow",
    "x -1 pow",
    // An op and its undoing, and common factors.
    "x y add y sub",
    "x y mul y div",
    "x y mul z add",
    "x y mul x z mul add",
    "x z div y z div add",
    "x y div z div",
    "x y z div div",
    "x neg y add",
    "x exp log",
    "x log exp",
    "x exp y exp mul",
    "x x mul sqrt",
    "x sqrt x sqrt mul",
    "x ? abs",
    "x ? y ? max",
    // Functions that have an op of their own.
    "x 1 add log",
    "x exp 1 sub",
    "y x sqrt div",
    "x y sub x y sub mul",
    "x 0 max 6 min",
    "x c min d max",
    "x x c mul max",
    "x x logistic mul",
    "1 1 x neg exp add div",
    "x x 3 add 0 max 6 min mul c mul",
    // Comparisons, and what is chosen by them.
    "x y lt x y select",
    "x 0 ge x x neg select",
    "x y lt not",
    "x x eq",
    "x ? 0 ge",
    "x c add d lt",
    "x y max x ge",
];

/// A word of the formulas, and its op in each dialect.
#[derive(Clone, Copy)]
struct Word {
    name: &'static str,
    tf: &'static str,
    tfl: &'static str,
    stablehlo: &'static str,
}

const fn word(name: &'static str, tf: &'static str, tfl: &'static str, stablehlo: &'static str) -> Word {
    Word { name, tf, tfl, stablehlo }
}

/// Words that can take each other's place.
struct Family {
    arity: usize,
    words: &'static [Word],
}

const FAMILIES: [Family; 5] = [
    Family {
        arity: 1,
        words: &[
            word("neg", "Neg", "neg", "negate"),
            word("abs", "Abs", "abs", "abs"),
            word("exp", "Exp", "exp", "exponential"),
            word("log", "Log", "log", "log"),
            word("sqrt", "Sqrt", "sqrt", "sqrt"),
            word("rsqrt", "Rsqrt", "rsqrt", "rsqrt"),
            word("tanh", "Tanh", "tanh", "tanh"),
            word("logistic", "Sigmoid", "logistic", "logistic"),
            word("floor", "Floor", "floor", "floor"),
            word("sign", "Sign", "sign", "sign"),
        ],
    },
    Family {
        arity: 2,
        words: &[
            word("add", "AddV2", "add", "add"),
            word("sub", "Sub", "sub", "subtract"),
            word("mul", "Mul", "mul", "multiply"),
            word("div", "RealDiv", "div", "divide"),
            word("quot", "FloorDiv", "floor_div", "divide"),
            word("rem", "FloorMod", "floor_mod", "remainder"),
            word("pow", "Pow", "pow", "power"),
            word("max", "Maximum", "maximum", "maximum"),
            word("min", "Minimum", "minimum", "minimum"),
        ],
    },
    Family {
        arity: 2,
        words: &[
            word("lt", "Less", "less", "compare"),
            word("le", "LessEqual", "less_equal", "compare"),
            word("gt", "Greater", "greater", "compare"),
            word("ge", "GreaterEqual", "greater_equal", "compare"),
            word("eq", "Equal", "equal", "compare"),
            word("ne", "NotEqual", "not_equal", "compare"),
        ],
    },
    Family { arity: 1, words: &[word("not", "LogicalNot", "logical_not", "not")] },
    Family { arity: 3, words: &[word("select", "SelectV2", "select_v2", "select")] },
];

fn family(name: &str) -> Option<Family> {
    FAMILIES.into_iter().find(|family| family.words.iter().any(|word| word.name == name))
}

/// How many operands a word takes, if it is one.
pub fn arity(word: &str) -> Option<usize> {
    family(word).map(|family| family.arity)
}

impl Writer<'_> {
    /// Any word that can take the place of this one.
    pub fn word_like<'w>(&self, word: &'w str) -> &'w str {
        family(word).map_or(word, |family| self.pick(family.words).name)
    }

    /// Writes the op for a word.
    pub fn word(&mut self, word: &str, operands: &[Value]) -> Option<Value> {
        let spellings = family(word)?.words.iter().find(|own| own.name == word)?;
        let x = *operands.last()?;
        // A power of integers traps or is open unless its exponent is chosen with care.
        (word != "pow" || self.ty(x).expressed().is_float()).then_some(())?;
        let op = match self.dialect {
            Dialect::Tf if word == "div" && !self.element(x).is_float() => "Div",
            Dialect::Tf => spellings.tf,
            Dialect::Tfl => spellings.tfl,
            Dialect::Stablehlo => spellings.stablehlo,
        };
        let name = format!("{}.{op}", self.dialect.prefix());
        let draft = match word {
            _ if spellings.stablehlo == "compare" => {
                let direction = format!("#stablehlo<comparison_direction {}>", word.to_uppercase());
                let is_named = self.dialect != Dialect::Stablehlo;
                moved(operands)
                    .with_element(Element::BOOL)
                    .when(!is_named, |d| d.special("comparison_direction", direction))
            }
            "max" | "min" | "select" => {
                self.builder
                    .function
                    .types_of(&operands[operands.len() - 2..])
                    .map(|ty| ty.quantization())
                    .all_equal_value()
                    .ok()?;
                moved(operands)
            }
            "add" | "sub" | "mul" | "div" if self.dialect == Dialect::Tfl => {
                computed(operands).text("fused_activation_function", "NONE")
            }
            _ => self.function_of(&name, operands),
        };
        self.helper(&name, x, draft)
    }

    /// Writes one of the formulas on `x`.
    pub fn formula(&mut self, x: Value) -> Option<Value> {
        let words = self.pick(&FORMULAS).split(' ').collect_vec();
        let changed = self.below(2 * words.len());
        let mut stack = Vec::new();
        let mut named = FxHashMap::from_iter([("x", x)]);
        for (at, word) in words.into_iter().enumerate() {
            let is_any = word == "?";
            let word = if is_any { "neg" } else { word };
            let value = if let Some(arity) = arity(word) {
                let word = if is_any || at == changed { self.word_like(word) } else { word };
                let operands = stack.split_off(stack.len() - arity);
                self.word(word, &operands)?
            } else if let Some(&value) = named.get(word).filter(|_| at != changed || word == "x") {
                value
            } else {
                let value = self.leaf(x, word, at == changed)?;
                named.insert(word, value);
                value
            };
            stack.push(value);
        }
        self.offer(&stack)
    }

    fn leaf(&mut self, x: Value, word: &str, is_changed: bool) -> Option<Value> {
        let shape = if self.dialect == Dialect::Stablehlo { self.shape(x) } else { self.broadcastable(&self.shape(x)) };
        let ty = self.ty(x).with_shape(&shape);
        match word.parse() {
            Ok(number) => Some(self.splat(&ty, if is_changed { self.pick(&NOTABLE) } else { number })),
            _ if matches!(word, "c" | "d") => Some(self.constant(&ty, &Domain::Divisor)),
            _ => self.partner(x, &self.scalar_type(x), &Domain::Divisor),
        }
    }
}
