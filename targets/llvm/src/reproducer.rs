//! A finding as one `.ll` file that needs only LLVM's tools. Its `_start` exits with 1 while the result is wrong.

use crate::builtins::HELPERS;
use crate::emit::syntax::{Named, Operand, stored};
use crate::runtime::{filled, system_call};
use crate::session::{self, Builder};
use crate::tools::Step;
use itertools::Itertools;
use lockstep_interp::{Contract, MAX_STEPS};
use lockstep_ir::{Element, Literal, Outcome, Type};
use lockstep_judge::Trial;
use lockstep_targets::{Job, Reproducer, Session, cache, wire};
use std::collections::BTreeSet;

/// Builtins may need others, but not to this depth.
const MAX_LINKS: usize = 4;

pub fn write(
    builder: &Builder,
    contract: &'static Contract,
    job: Job,
    expected: Option<&Outcome>,
) -> Option<Reproducer> {
    let Builder { tools, runtime, .. } = builder;
    let job = Job { inputs: &job.inputs.select(&[0]), ..job };
    let source = session::write(job.program, "f", tools, job.mode).ok()?;
    let execution = builder.clone().session().run(&[job]).ok()?.remove(0);
    let mut steps = tools.compiling("case", tools.mode(job.program, job.mode).pipeline);
    let body = format!("{}{}", source.text, source.caller);
    let mut declarations = source.declarations;
    let mut header = vec![format!("LLVM {}, {}", tools.toolchain.version, tools.variant.name())];
    let folder = cache::scratch("llvm").ok()?;
    let module = |more: &str, declarations: &BTreeSet<String>| {
        format!("{}\n{body}{more}{}", runtime.data_layout, declarations.iter().flat_map(|it| [it, "\n"]).join(""))
    };
    let build = |text: String, steps: &[Step]| tools.build(folder.path(), "case", &text, steps, source.lanes).ok();
    let compiles = build(module("", &declarations), &steps)?.is_ok();
    let mut more = String::new();
    if let Some(Outcome::Values(wanted)) = expected.filter(|_| compiles) {
        let inputs = job.inputs.row(0);
        let got = execution.as_ref().ok().map(|results| results.outcome(0));
        let trial = Trial::new(job.program.clone(), job.inputs.clone(), contract, MAX_STEPS).ok()?;
        let wrong = got.as_ref().and_then(|got| trial.wrong_elements(0, got)).filter(|it| !it.is_empty());
        let (result, lane) = wrong.map_or((0, 0), |all| all[0]);
        header.extend((!inputs.is_empty()).then(|| format!("INPUT: {}", shown(&inputs))));
        header.extend(
            got.iter().filter_map(|got| {
                if let Outcome::Values(it) = got { Some(format!("GOT:  {}", shown(it))) } else { None }
            }),
        );
        header.push(format!("WANT: {}", shown(wanted)));
        more = filled(tools.variant.arch, &(start(&inputs, wanted, result, lane) + &system_call(tools.variant.arch)));
        steps.push(tools.linking(&["case.o".into()], "case"));
        for _ in 0..MAX_LINKS {
            let Err(fault) = build(module(&more, &declarations), &steps)? else {
                break;
            };
            let needed = fault.undefined().into_iter().filter_map(|name| runtime.definitions.get(name)).join("");
            more += &filled(tools.variant.arch, &with_helpers(needed, &more, &mut declarations));
        }
    }
    header.extend(execution.err().map(|failure| format!("GOT:  {failure}")));
    let run = (steps.len() > 1 && !more.is_empty()).then(|| format!("{}./case", tools.variant.runner()));
    let lines =
        steps.iter().map(|Step { tool, arguments }| format!("{tool} {}", arguments.join(" "))).chain(run).collect_vec();
    header.extend(lines.iter().map(|line| format!("RUN: {line}")));
    let text = format!("; {}\n\n{}", header.join("\n; "), module(&more, &declarations));
    Some(Reproducer { file_name: "case.ll".into(), command: lines.join(" && "), text })
}

fn shown(values: &[Literal]) -> String {
    values.iter().map(Operand::constant).join(" ; ")
}

/// The inputs, and a `_start` that looks at one lane of one result.
fn start(inputs: &[Literal], wanted: &[Literal], result: usize, lane: usize) -> String {
    let field = |value: &Literal| {
        let ty = &stored(&value.ty);
        let padding = wire::size(ty) - ty.width() / 8;
        let lanes = Operand::constant(&Literal::new(ty, value.elements().map(wire::lane_bits(&value.ty))));
        // An array has no padding of its own, and a vector may have.
        let (kind, text) = match ty.is_vector() {
            true => {
                (format!("[{} x {}]", ty.count(), Named(&ty.scalar())), lanes.text.replace('<', "[").replace('>', "]"))
            }
            false => (Named(ty).to_string(), lanes.text),
        };
        let padding = (padding > 0).then(|| (format!("[{padding} x i8]"), "zeroinitializer".into()));
        [(kind, text)].into_iter().chain(padding)
    };
    let fields = inputs.iter().flat_map(field).collect_vec();
    let (types, values) =
        (fields.iter().map(|it| &it.0).join(", "), fields.iter().map(|(ty, it)| format!("{ty} {it}")).join(", "));
    let all = wanted.iter().map(|it| it.ty.clone()).collect_vec();
    let test = wanted.get(result).map_or("  %is_wrong = or i1 false, false\n".into(), |want| {
        let offset = wire::result_size(&all[..result]) + lane * wire::lane_size(&want.ty);
        let place = format!("  %place = getelementptr i8, ptr @results, i32 {offset}\n");
        place + &differs(want.ty.element(), wire::lane_size(&want.ty), want.element(lane))
    });
    format!(
        "@inputs = global <{{ {types} }}> <{{ {values} }}>, align 16\n@results = global [{} x i8] zeroinitializer, align 16\n\n\
         define void @_start() nounwind noinline optnone \"stackrealign\" {{\n  call void @f.call(ptr @inputs, ptr @results)\n{test}  \
         %status = zext i1 %is_wrong to WORD\n  call WORD @system_call(WORD EXIT, WORD %status, WORD 0, WORD 0)\n  unreachable\n}}\n\n",
        wire::result_size(&all)
    )
}

/// Sets `%is_wrong` if the number at `%place` is not this one. Any NaN may stand for a NaN that is the reference's own.
fn differs(element: Element, size: usize, bits: u128) -> String {
    let ty = &Type::int(8 * size as u32);
    let (mask, predicate, bound) = match element.float() {
        Some(format) if bits == format.encode(f64::NAN) => (element.mask() >> 1, "ule", format.encode(f64::INFINITY)),
        _ => (element.mask(), "ne", bits),
    };
    let [mask, bound] = [mask, bound].map(|bits| Operand::splat(ty, bits).text);
    format!(
        "  %got = load volatile {ty}, ptr %place\n  %bits = and {ty} %got, {mask}\n  %is_wrong = icmp {predicate} {ty} %bits, {bound}\n"
    )
}

/// Some builtins with the helpers that they need, and that the module does not have yet. `opt` must leave them alone, or it
/// might make one call itself.
fn with_helpers(mut text: String, present: &str, declarations: &mut BTreeSet<String>) -> String {
    let helpers = HELPERS.concat();
    let name = |definition: &str| format!("@{}(", definition.split(['@', '(']).nth(1).unwrap_or_default());
    let mut others = helpers.split("\ndefine ").skip(1).filter(|it| !present.contains(&name(it))).collect_vec();
    while let Some(at) = others.iter().position(|it| text.contains(&name(it))) {
        text += &format!("define {}\n}}\n", others.remove(at).split("\n}").next().unwrap_or_default());
    }
    declarations
        .extend(helpers.lines().filter(|it| it.starts_with("declare") && text.contains(&name(it))).map(Into::into));
    text.replace(" nounwind {", " nounwind noinline optnone {")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_mask_has_the_bytes_that_it_had_when_it_failed() {
        let mask = "dense<[true, false, true, true]> : vector<4xi1>".parse().unwrap();
        let text = super::start(&[mask], &[], 0, 0);
        assert!(text.contains("[i32 -1, i32 0, i32 -1, i32 -1]"), "{text}");
    }
}
