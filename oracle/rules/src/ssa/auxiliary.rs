//! Aux values, from the text of a dump to the bits that a meaning reads.

use itertools::Itertools;

use super::parse::Instruction;
use crate::go::op_code;
use crate::term::Term;

/// `AuxInt` and `Aux` of an op whose aux value is of this kind. A symbol has no number.
pub(super) fn decode(kind: &str, Instruction { auxint, aux, .. }: &Instruction) -> Option<[Term; 2]> {
    let fields = || auxint.split(',').filter_map(|field| Some(field.split_once('=')?.1));
    let (first, second): (i64, i64) = match kind {
        "" => (0, 0),
        "Bool" => ((auxint == "true").into(), 0),
        "Int8" | "Int16" | "Int32" | "Int64" => (auxint.parse().ok()?, 0),
        "UInt8" => (auxint.parse::<u8>().ok()?.cast_signed().into(), 0),
        "Float32" | "Float64" => (auxint.parse::<f64>().ok()?.to_bits().cast_signed(), 0),
        "Sym" | "SymOff" if aux.is_empty() => (auxint.parse().unwrap_or(0), 0),
        "CCop" => (op_code(&format!("OpARM64{auxint}{aux}")).constant()? as i64, 0),
        "FlagConstant" => (fields().zip(0..).map(|(flag, bit)| i64::from(flag == "true") << bit).sum(), 0),
        "ARM64BitField" => (bytes(fields().collect_vec().into_iter().rev())?, 0),
        "S390XRotateParams" => (0, bytes(aux.split(' '))?),
        "S390XCCMask" => (0, condition_mask(aux)?.into()),
        _ => return None,
    };
    Some([first, second].map(|bits| Term::new(64, bits)))
}

/// Packs numbers a byte each, the first lowest.
fn bytes<'a>(numbers: impl Iterator<Item = &'a str>) -> Option<i64> {
    numbers.zip(0..4).map(|(number, at)| Some(i64::from(number.parse::<u8>().ok()?) << (8 * at))).sum()
}

/// The bits of an S390X condition such as `LessOrEqual` or `NotGreater`.
pub(super) fn condition_mask(name: &str) -> Option<u8> {
    let masks = [("Never", 0), ("Unordered", 1), ("Greater", 2), ("Less", 4), ("Equal", 8), ("Always", 15)];
    match name.strip_prefix("Not") {
        Some(negated) => condition_mask(negated).map(|mask| mask ^ 15),
        None => name.split("Or").map(|part| masks.iter().find(|(name, _)| *name == part).map(|(_, mask)| mask)).sum(),
    }
}
