//! What the ML compilers do besides running a program: reading models, and running passes.

use super::Ml;
use super::session::Artifact;
use super::tensor::Bytes;
use crate::{Execution, Failure, Job};
use anyhow::Context;
use lockstep_ir::{Program, Table};
use serde::Deserialize;

/// A model file as MLIR.
#[derive(Deserialize)]
pub struct Model {
    /// The model as it is.
    pub whole: String,
    /// The same, returning the results of all its ops.
    pub exposed: String,
    /// The name of each of those results.
    pub names: Vec<String>,
    /// The files of those two, if LiteRT can run them as they are.
    files: Option<[Bytes; 2]>,
}

impl Ml {
    /// The program that the converter makes of a job's, if this target has a converter and it succeeds.
    pub fn converted(&self, job: Job) -> Option<String> {
        let converter = self.builder().ok()?.filter(|builder| builder.driver.role == "converter")?;
        converter.ask("to_mlir", [self.build(job.program, job.inputs).ok()?.ok()?]).ok()?.ok()
    }

    /// Reads a `.tflite` file if this is LiteRT, or a GraphDef if it is TensorFlow.
    pub fn read_model(&self, file: Vec<u8>, is_text: bool) -> anyhow::Result<Model> {
        Ok(self.tool("read_model", (Bytes { hex: file }, is_text))??)
    }

    /// Runs a model's own file, or the one that exposes its ops' results, if this target can. `program` is its MLIR.
    pub fn run_model(
        &self,
        model: &Model,
        exposed: bool,
        program: &Program,
        inputs: &Table,
    ) -> anyhow::Result<Option<Execution>> {
        let files = model.files.as_ref().filter(|_| self.kit.compiler.name == "litert");
        files
            .map(|files| self.run_artifact(&Artifact::Built(files[usize::from(exposed)].clone()), program, inputs))
            .transpose()
    }

    /// The text that a pipeline of MLIR passes makes of a program's, or `None` if this compiler lacks one of them.
    pub fn run_passes(&self, text: &str, pipeline: &str) -> anyhow::Result<Result<Option<String>, Failure>> {
        self.tool("run_passes", (text, pipeline))
    }

    fn tool<T: serde::de::DeserializeOwned>(
        &self,
        name: &str,
        arguments: impl serde::Serialize,
    ) -> anyhow::Result<Result<T, Failure>> {
        let driver =
            self.drivers().find(|driver| !driver.tools.is_empty()).context("this compiler has no such tools")?;
        self.pythons.native(self.kit, driver)?.ask(name, arguments)
    }
}
