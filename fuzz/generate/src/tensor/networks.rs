//! The layers that networks are made of, and their gradients, in words that every dialect has.

use super::dialect::Dialect::{Stablehlo, Tf, Tfl};
use super::draft::{computed, moved};
use super::formulas::arity;
use super::values::Domain;
use super::writer::Writer;
use itertools::Itertools;
use lockstep_ir::Value;
use rustc_hash::FxHashMap;

/// In postfix. `x` is the layer's input, `y` and `z` are weights for its elements, and `W`, `V` and `U` are square
/// matrices. `=s` gives the last value a name. The words that start with `row` reduce the last axis, and `t` transposes.
const LAYERS: [&str; 12] = [
    // Softmax and its logarithm.
    "x x rowmax sub exp =e e rowsum div",
    "x x rowmax sub =s s exp rowsum log sub",
    // Normalisation: by the centred moments, by the raw ones, by the root mean square and by the length.
    "x x rowmean sub =s s s mul rowmean 0.00001 add rsqrt mul y mul z add",
    "x x rowmean =m sub x x mul rowmean m m mul sub 0 max 0.01 add sqrt div",
    "x x x mul rowmean 0.000001 add rsqrt mul y mul",
    "x x x mul rowsum 0.001 max sqrt div",
    // Dense layers with their activations, gates and residual connections.
    "x W dot y add =h 0.5 mul h h mul h mul 0.044715 mul h add 0.7978846 mul tanh 1 add mul",
    "x x W dot y add 0 max V dot add",
    "x W dot =h h logistic mul x V dot tanh mul",
    "x W dot logistic =g x mul 1 g sub x V dot tanh mul add",
    // Attention, with and without projections.
    "x x W dot x V dot t dot 0.25 mul =s s rowmax sub exp =e e rowsum div x U dot dot add",
    "x x t dot 0.125 mul =s s rowmax sub exp =e e rowsum div x dot",
];

/// What a word passes back to each of its operands `a` and `b`, given its result `r` and that result's gradient `g`.
/// The other words stop a gradient.
const GRADIENTS: [(&str, &[&str]); 16] = [
    ("add", &["g", "g"]),
    ("sub", &["g", "g neg"]),
    ("mul", &["g b mul", "g a mul"]),
    ("div", &["g b div", "g r mul b div neg"]),
    ("max", &["a b gt g 0 select"]),
    ("neg", &["g neg"]),
    ("exp", &["g r mul"]),
    ("log", &["g a div"]),
    ("sqrt", &["g 0.5 mul r div"]),
    ("rsqrt", &["g r mul a div -0.5 mul"]),
    ("tanh", &["g 1 r r mul sub mul"]),
    ("logistic", &["g r mul 1 r sub mul"]),
    ("rowsum", &["g rowsum"]),
    ("rowmean", &["g rowmean"]),
    ("dot", &["g b t dot", "a t g dot"]),
    ("t", &["g t"]),
];

/// Weights this small keep a deep network's numbers near 1.
const WEIGHTS: Domain = Domain::Within(-0.5, 0.5);

/// A word that has been written.
struct Step {
    word: &'static str,
    operands: Vec<Value>,
    result: Value,
}

type Names = FxHashMap<&'static str, Value>;

impl Writer<'_> {
    /// Writes a layer on `x`, now and then with one word changed, or with its gradient.
    pub fn layer(&mut self, x: Value) -> Option<Value> {
        (self.rank(x) >= 2 && self.element(x).is_float()).then_some(())?;
        let mut words = self.pick(&LAYERS).split(' ').collect_vec();
        let changed = self.below(6 * words.len());
        if let Some(word) = words.get_mut(changed) {
            *word = self.word_like(word);
        }
        let mut tape = Vec::new();
        let output = self.postfix(words, Names::from_iter([("x", x)]), &mut tape)?;
        let gradient = self.one_in(4).then(|| self.attempt(|w| w.backward(&tape, x, output))).flatten();
        self.offer(&[gradient.unwrap_or(output)])
    }

    /// Reverse-mode differentiation. It gives the gradient of `x`, and puts those of the matrices in scope.
    fn backward(&mut self, tape: &[Step], x: Value, output: Value) -> Option<Value> {
        let mut gradients = FxHashMap::from_iter([(output, self.like(output, &self.shape(output))?)]);
        let is_wanted = |value: Value| value == x || tape.iter().any(|step| step.result == value);
        for Step { word, operands, result } in tape.iter().rev() {
            let Some(&gradient) = gradients.get(result) else { continue };
            let rules = GRADIENTS.iter().find(|(own, _)| own == word).map_or(&[][..], |(_, rules)| rules);
            for (rule, &operand) in rules.iter().zip(operands).filter(|&(_, &it)| is_wanted(it) || *word == "dot") {
                let names = ["g", "r", "a", "b"]
                    .into_iter()
                    .zip([gradient, *result].into_iter().chain(operands.iter().copied()));
                let part = self.postfix(rule.split(' ').collect(), names.collect(), &mut Vec::new())?;
                if !is_wanted(operand) {
                    self.offer(&[part]);
                } else if let Some(before) = gradients.insert(operand, part) {
                    gradients.insert(operand, self.word("add", &[before, part])?);
                }
            }
        }
        gradients.remove(&x)
    }

    fn postfix(&mut self, words: Vec<&'static str>, mut names: Names, tape: &mut Vec<Step>) -> Option<Value> {
        let mut stack: Vec<Value> = Vec::new();
        for word in words {
            let arity = match word {
                "t" | "rowsum" | "rowmax" | "rowmean" => Some(1),
                "dot" => Some(2),
                _ => arity(word),
            };
            if let Some(arity) = arity {
                let operands = stack.split_off(stack.len() - arity);
                let result = self.any_word(word, &operands)?;
                tape.push(Step { word, operands, result });
                stack.push(result);
            } else if let Some(name) = word.strip_prefix('=') {
                names.insert(name, *stack.last()?);
            } else {
                stack.push(names.get(word).copied().or_else(|| self.parameter(word, *stack.last()?))?);
            }
        }
        stack.pop()
    }

    /// A number or some weights that go with a value.
    fn parameter(&mut self, word: &str, beside: Value) -> Option<Value> {
        let shape = self.shape(beside);
        let ty = self.ty(beside).with_shape(&match word {
            "W" | "V" | "U" => vec![*shape.last()?; 2],
            _ if self.dialect == Stablehlo => shape,
            _ => self.narrower(&shape),
        });
        match word.parse() {
            Ok(number) => Some(self.splat(&ty, number)),
            Err(_) => self.operand(&ty, &WEIGHTS),
        }
    }

    fn any_word(&mut self, word: &str, operands: &[Value]) -> Option<Value> {
        match (word, operands) {
            ("dot", &[x, y]) => self.matrix_product(x, y),
            ("t", &[x]) => {
                let mut order = (0..self.rank(x)).collect_vec();
                order.swap(self.rank(x).checked_sub(2)?, self.rank(x) - 1);
                self.transposed(x, &order)
            }
            (_, &[x]) if word.starts_with("row") => self.along_rows(word, x),
            _ => self.word(word, operands),
        }
    }

    /// `y` is one matrix, or one for each of those in `x`.
    fn matrix_product(&mut self, x: Value, y: Value) -> Option<Value> {
        let draft = computed(&[x, y]);
        if self.dialect != Stablehlo {
            let name = if self.dialect == Tf { "tf.BatchMatMulV2" } else { "tfl.batch_matmul" };
            return self.helper(name, x, draft.flag("adj_x", false).flag("adj_y", false));
        }
        let batch = (0..self.rank(y) - 2).collect_vec();
        let numbers = format!(
            "#stablehlo.dot<lhs_batching_dimensions = {batch:?}, rhs_batching_dimensions = {batch:?}, \
             lhs_contracting_dimensions = [{}], rhs_contracting_dimensions = [{}]>",
            self.rank(x) - 1,
            batch.len()
        );
        self.helper("stablehlo.dot_general", x, draft.special("dot_dimension_numbers", numbers))
    }

    /// Reduces the last axis, to a value that broadcasts with `x`.
    fn along_rows(&mut self, word: &str, x: Value) -> Option<Value> {
        let last = self.rank(x).checked_sub(1)?;
        let name = match (self.dialect, word) {
            (Tf, "rowsum") => "tf.Sum",
            (Tf, "rowmax") => "tf.Max",
            (Tf, _) => "tf.Mean",
            (Tfl, "rowsum") => "tfl.sum",
            (Tfl, "rowmax") => "tfl.reduce_max",
            (Tfl, _) => "tfl.mean",
            (Stablehlo, _) => return self.reduced_and_broadcast(word, x, last),
        };
        let axis = self.i32s(&[self.either_end(last, last + 1)]);
        self.helper(name, x, computed(&[x, axis]).flag("keep_dims", true))
    }

    fn reduced_and_broadcast(&mut self, word: &str, x: Value, last: usize) -> Option<Value> {
        let (op, identity) = if word == "rowmax" { ("maximum", f64::NEG_INFINITY) } else { ("add", 0.0) };
        let identity = self.splat(&self.scalar_type(x), identity);
        let draft = moved(&[x, identity]).region(self.combiner(x, op)?).list("dimensions", &[last]);
        let mut rows = self.helper("stablehlo.reduce", x, draft)?;
        if word == "rowmean" {
            let count = self.splat(&self.ty(rows), self.shape(x)[last] as f64);
            rows = self.word("div", &[rows, count])?;
        }
        let draft = moved(&[rows]).list("broadcast_dimensions", &(0..last).collect_vec()).typed(self.ty(x));
        self.helper("stablehlo.broadcast_in_dim", x, draft)
    }
}
