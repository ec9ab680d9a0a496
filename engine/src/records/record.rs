//! One result of a command: a line of `--json`, or a few lines of text.

use super::{Evidence, Layer, Shown};
use lockstep_interp::Liberties;
use lockstep_judge::{Share, Sharpness, Tally, Tier, Verdict};
use lockstep_targets::{Blame, TargetName};
use serde::{Deserialize, Serialize};
use std::fmt::{self, Display};

/// What came of a function: a verdict on a target, or one of the three that need none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Conclusion {
    /// The reference allows each `EXPECT`.
    Pass,
    /// It does not.
    Fail,
    /// The file was refused.
    Invalid,
    /// It was compared, or could not be.
    #[serde(untagged)]
    Compared(Verdict),
}

impl Conclusion {
    /// Whether it is a finding, or a claim that does not hold.
    pub fn is_wrong(self) -> bool {
        matches!(self, Conclusion::Compared(verdict) if verdict.is_finding()) || self == Conclusion::Fail
    }
}

impl Default for Conclusion {
    fn default() -> Conclusion {
        Verdict::Unsupported.into()
    }
}

impl From<Verdict> for Conclusion {
    fn from(verdict: Verdict) -> Conclusion {
        Conclusion::Compared(verdict)
    }
}

impl Display for Conclusion {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

/// What was found out about one function, on the reference or on one target.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[allow(missing_docs, reason = "`docs/commands.md` describes each field")]
pub struct Record {
    pub verdict: Conclusion,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub function: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<TargetName>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub known: Option<bool>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub flaky: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub programs: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checks: Option<Tally>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elements: Option<Share>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub judged: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tier: Option<Tier>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tolerance: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error_over_noise: Option<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub liberties: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arguments: Option<Vec<Shown>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub results: Option<Vec<Shown>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub case: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blame: Option<Blame>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cured_without: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub layers: Vec<Layer>,
    #[serde(flatten)]
    pub evidence: Evidence,
}

impl Record {
    /// A record with only a verdict.
    pub fn new(verdict: impl Into<Conclusion>) -> Record {
        Record { verdict: verdict.into(), ..Record::default() }
    }

    /// The same record, about results with this worst verdict and these counts. Where no element was judged, no result
    /// counts as right.
    pub fn counting(self, worst: Verdict, tally: Tally) -> Record {
        let is_settled = worst.is_finding() || worst == Verdict::Unsupported;
        let checks = match tally.elements.judged {
            0 if !is_settled => Tally { unspecified: tally.checks(), ..Tally::default() },
            _ => Tally { elements: Share::default(), ..tally },
        };
        let verdict = if is_settled { worst } else { tally.verdict() }.into();
        let Sharpness { tier, tolerance, noise_ratio, tenths_of_noise } = tally.sharpness;
        let record = Record {
            verdict,
            checks: Some(checks),
            tier: (tally.elements.judged > 0).then_some(tier),
            tolerance: tolerance.and_then(|exponent| format!("1e{exponent}").parse().ok()),
            error_over_noise: tenths_of_noise.filter(|_| !is_settled).map(|tenths| f64::from(tenths) / 10.0),
            evidence: Evidence { noise_ratio: noise_ratio.filter(|_| worst.is_finding()), ..self.evidence },
            ..self
        };
        if tally.checks() == 0 { record } else { record.with_elements(tally.elements) }
    }

    /// The same record, with the liberties that explain its differences.
    pub fn with_liberties(self, liberties: Liberties) -> Record {
        Record { liberties: liberties.names().into_iter().map(String::from).collect(), ..self }
    }

    /// The same record, with how many elements were judged.
    pub fn with_elements(self, elements: Share) -> Record {
        Record { elements: Some(elements), judged: Some(elements.ratio()), ..self }
    }

    /// How many elements were judged.
    pub fn judged_elements(&self) -> u64 {
        self.elements.map_or(0, |elements| elements.judged)
    }

    /// The same record, with a message.
    pub fn saying(mut self, message: impl Display) -> Record {
        self.evidence.message = Some(message.to_string());
        self
    }
}
