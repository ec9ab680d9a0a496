//! A finding as a `.clif` file test.

use crate::clif;
use crate::isa::Arch;
use crate::lower::lower;
use crate::modes::{ALWAYS_ENABLED, Mode};
use cranelift_codegen::ir::immediates::{Ieee32, Ieee64};
use itertools::Itertools;
use lockstep_ir::{Element, Float, Literal, Outcome, Type, sign_extend};
use lockstep_targets::{Job, Reproducer, wire};

pub fn write(arch: &Arch, mode: &Mode, job: Job, expected: Option<&Outcome>) -> Option<Reproducer> {
    let mut lines = vec![format!("test {}", if expected.is_some() { "run" } else { "compile" })];
    lines.extend(mode.settings.iter().chain(&ALWAYS_ENABLED).map(|setting| format!("set {setting}")));
    if expected.is_some() && !mode.flags.is_empty() {
        lines.push("; On a processor that lacks one of these features, the test is skipped and seems to pass.".into());
    }
    lines.push(["target", arch.name].iter().chain(&mode.flags).join(" "));
    lines.extend(lower(job.program, arch, mode).ok()?.iter().map(|function| format!("\n{}", clif::text(function))));
    let call = format!("%main({})", job.inputs.row(0).iter().map(data_value).join(", "));
    lines.extend(expected.map(|expected| match expected {
        Outcome::Values(values) if values.is_empty() => format!("; print: {call}"),
        Outcome::Values(values) if values.len() == 1 => format!("; run: {call} == {}", data_value(&values[0])),
        Outcome::Values(values) => format!("; run: {call} == [{}]", values.iter().map(data_value).join(", ")),
        Outcome::Trap(trap) => {
            format!("; A run test cannot expect a trap. This call must end in one: {}.\n; print: {call}", trap.name())
        }
    }));
    let command = match expected {
        Some(_) => format!("clif-util test case.clif  # built for {}", arch.name),
        None => "clif-util test case.clif".into(),
    };
    Some(Reproducer { file_name: "case.clif".into(), text: lines.join("\n") + "\n", command })
}

fn data_value(value: &Literal) -> String {
    let bits = wire::slot_bits(&value.ty, value.elements());
    match value.ty {
        Type::Scalar(Element::Float(Float::F32)) => Ieee32::with_bits(bits as u32).to_string(),
        Type::Scalar(Element::Float(Float::F64)) => Ieee64::with_bits(bits as u64).to_string(),
        Type::BOOL => bits.to_string(),
        Type::Scalar(element) => sign_extend(bits, element.width()).to_string(),
        _ => format!("0x{bits:032x}"),
    }
}
