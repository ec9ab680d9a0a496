//! What the ML compilers do besides running a program: reading models, and running passes.

use super::Ml;
use super::session::Artifact;
use super::tensor::Bytes;
use crate::{Execution, Failure, Job};
use lockstep_interp::Ops;
use lockstep_ir::Program;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// A model file as MLIR.
#[derive(Deserialize)]
pub struct ModelFile {
    /// The model as it is.
    pub whole: String,
    /// The same, returning the results of all its ops.
    pub exposed: String,
    /// The name of each of those results.
    pub names: Vec<String>,
    /// Which signature this is, if the model has several.
    pub signature: Option<String>,
    /// The model's other signatures.
    #[serde(default)]
    pub others: Vec<ModelFile>,
    /// The two programs as files that LiteRT runs, if the model is LiteRT's.
    files: Option<[Bytes; 2]>,
}

impl Ml {
    /// The program that the converter makes of a job's, if this target has a converter and it succeeds.
    pub fn converted(&self, job: Job) -> Option<String> {
        let converter = self.builder().ok()?.filter(|builder| builder.driver.role == "converter")?;
        converter.ask("to_mlir", [self.build(job.program, job.inputs).ok()?.ok()?]).ok()?.ok()
    }

    /// Reads a `.tflite` file if this is LiteRT, or a GraphDef if it is TensorFlow.
    pub fn read_model(&self, file: Vec<u8>, is_text: bool) -> anyhow::Result<ModelFile> {
        Ok(self.tool("read_model", (Bytes { hex: file }, is_text))??)
    }

    /// Runs a model's own file, or the one that exposes its ops' results, if this target can. The job has its MLIR.
    pub fn run_model(&self, model: &ModelFile, exposed: bool, job: Job) -> Option<anyhow::Result<Execution>> {
        let files = model.files.as_ref().filter(|_| self.kit.compiler.name == "litert")?;
        let artifact = Artifact::Built(files[usize::from(exposed)].clone());
        Some(
            self.run_artifact(&artifact, job.program, job.inputs)
                .and_then(|execution| self.vetted(job.program, execution)),
        )
    }

    /// A pipeline of MLIR passes as this compiler takes it, or why it does not. Passes of functions are run on each.
    pub fn pipeline(&self, passes: &str) -> anyhow::Result<Result<String, Failure>> {
        let attempt = |pipeline: String| {
            let outcome = self.tool::<[String; 2]>("run_passes", ("func.func @main() { return }", &pipeline))?;
            anyhow::Ok(outcome.map(|_| pipeline))
        };
        match attempt(passes.into())? {
            Err(failure) if failure.to_string().contains("trying to schedule") => {
                attempt(format!("func.func({passes})"))
            }
            outcome => Ok(outcome),
        }
    }

    /// A program before and after a [`pipeline`](Self::pipeline), as this compiler prints it.
    pub fn run_passes(&self, program: &Program, pipeline: &str) -> anyhow::Result<Result<[String; 2], Failure>> {
        self.tool("run_passes", (program.to_mlir(&Ops), pipeline))
    }

    fn tool<T: DeserializeOwned>(&self, name: &str, arguments: impl Serialize) -> anyhow::Result<Result<T, Failure>> {
        match self.kit.drivers().find(|driver| !driver.tools.is_empty()) {
            Some(driver) => self.pythons.native(self.kit, driver)?.ask(name, arguments),
            None => Ok(Err(Failure::Unsupported("it reads no models and runs no passes".into()))),
        }
    }
}
