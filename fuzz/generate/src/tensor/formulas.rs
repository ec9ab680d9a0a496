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

/// A word, and its op in `tf`, `tfl` and `stablehlo`.
type Word = (&'static str, [&'static str; 3]);

/// Words that can take each other's place, with their number of operands.
const WORDS: [(usize, &[Word]); 5] = [
    (
        1,
        &[
            ("neg", ["Neg", "neg", "negate"]),
            ("abs", ["Abs", "abs", "abs"]),
            ("exp", ["Exp", "exp", "exponential"]),
            ("log", ["Log", "log", "log"]),
            ("sqrt", ["Sqrt", "sqrt", "sqrt"]),
            ("rsqrt", ["Rsqrt", "rsqrt", "rsqrt"]),
            ("tanh", ["Tanh", "tanh", "tanh"]),
            ("logistic", ["Sigmoid", "logistic", "logistic"]),
            ("floor", ["Floor", "floor", "floor"]),
            ("sign", ["Sign", "sign", "sign"]),
        ],
    ),
    (
        2,
        &[
            ("add", ["AddV2", "add", "add"]),
            ("sub", ["Sub", "sub", "subtract"]),
            ("mul", ["Mul", "mul", "multiply"]),
            ("div", ["RealDiv", "div", "divide"]),
            ("quot", ["FloorDiv", "floor_div", "divide"]),
            ("rem", ["FloorMod", "floor_mod", "remainder"]),
            ("pow", ["Pow", "pow", "power"]),
            ("max", ["Maximum", "maximum", "maximum"]),
            ("min", ["Minimum", "minimum", "minimum"]),
        ],
    ),
    (
        2,
        &[
            ("lt", ["Less", "less", "compare"]),
            ("le", ["LessEqual", "less_equal", "compare"]),
            ("gt", ["Greater", "greater", "compare"]),
            ("ge", ["GreaterEqual", "greater_equal", "compare"]),
            ("eq", ["Equal", "equal", "compare"]),
            ("ne", ["NotEqual", "not_equal", "compare"]),
        ],
    ),
    (1, &[("not", ["LogicalNot", "logical_not", "not"])]),
    (3, &[("select", ["SelectV2", "select_v2", "select"])]),
];

/// A word's number of operands, and the words like it.
fn family(word: &str) -> Option<(usize, &'static [Word])> {
    WORDS.into_iter().find(|(_, words)| words.iter().any(|(own, _)| *own == word))
}

impl Writer<'_> {
    /// Writes the op for a word.
    pub fn word(&mut self, word: &str, operands: &[Value]) -> Option<Value> {
        let (_, spellings) = family(word)?.1.iter().find(|(own, _)| *own == word)?;
        let x = *operands.last()?;
        // A power of integers traps or is open unless its exponent is chosen with care.
        (word != "pow" || self.ty(x).expressed().is_float()).then_some(())?;
        let op = match self.dialect.among(*spellings) {
            "RealDiv" if !self.element(x).is_float() => "Div",
            op => op,
        };
        let name = format!("{}.{op}", self.dialect.among(["tf", "tfl", "stablehlo"]));
        let draft = match word {
            _ if spellings[2] == "compare" => {
                let direction = format!("#stablehlo<comparison_direction {}>", word.to_uppercase());
                let is_named = self.dialect != Dialect::Stablehlo;
                moved(operands).giving(Element::BOOL).when(!is_named, |d| d.special("comparison_direction", direction))
            }
            "max" | "min" | "select" => {
                self.b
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
        let (mut stack, mut named) = (Vec::new(), FxHashMap::from_iter([("x", x)]));
        for (at, word) in words.into_iter().enumerate() {
            let value = if let Some((arity, kin)) = family(if word == "?" { "neg" } else { word }) {
                let word = if word == "?" || at == changed { self.pick(kin).0 } else { word };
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
            _ => self.partner(x, &self.cell(x), &Domain::Divisor),
        }
    }
}
