//! The command line: one module for each command.

mod denoise;
mod images;
mod output;
mod progress;
mod train;
mod van_hateren;

use std::num::NonZeroUsize;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

/// Denoise photos, and train, compare and sample models of natural image patches.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// How many cores to use [default: all]. Results do not depend on it
    #[arg(long, global = true, value_name = "COUNT")]
    threads: Option<NonZeroUsize>,
}

#[derive(Subcommand)]
enum Command {
    /// Remove the noise from photos, and change nothing else
    Denoise(denoise::Arguments),
    /// Train a model on a folder of images
    #[command(subcommand)]
    Train(train::Model),
}

fn run(arguments: Arguments) -> Result<()> {
    rayon::ThreadPoolBuilder::new().num_threads(arguments.threads.map_or(0, usize::from)).build_global()?;
    match arguments.command {
        Command::Denoise(arguments) => denoise::run(&arguments),
        Command::Train(model) => train::run(model),
    }
}

fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
