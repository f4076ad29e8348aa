//! The build steps that follow cargo. They are libraries here so that `Cargo.lock` pins them.

use anyhow::{Result, bail};
use std::{env, fs};
use wasm_bindgen_cli_support::Bindgen;

const USAGE: &str = "usage: xtask bindgen esm|cjs INPUT.wasm OUT_DIR NAME
       xtask component INPUT.wasm OUTPUT.wasm";

fn main() -> Result<()> {
    let args: Vec<String> = env::args().skip(1).collect();
    match args.iter().map(String::as_str).collect::<Vec<_>>().as_slice() {
        ["bindgen", format @ ("esm" | "cjs"), input, folder, name] => {
            bindgen(*format == "esm", input, folder, name)
        }
        ["component", input, output] => component(input, output),
        _ => bail!(USAGE),
    }
}

/// Writes `NAME_bg.wasm` and its glue, `NAME.mjs` or `NAME.cjs`. Either exports `initSync`.
fn bindgen(esm: bool, input: &str, folder: &str, name: &str) -> Result<()> {
    let mut bindgen = Bindgen::new();
    bindgen.input_path(input).out_name(name).typescript(esm).omit_default_module_path(true);
    if esm {
        bindgen.web(true)?
    } else {
        bindgen.no_modules(true)?
    };
    bindgen.generate(folder)?;

    let stem = format!("{folder}/{name}");
    let glue = with_arities(&fs::read_to_string(format!("{stem}.js"))?);
    fs::remove_file(format!("{stem}.js"))?;
    if esm {
        fs::write(format!("{stem}.mjs"), glue)?;
        fs::copy(format!("{stem}.d.ts"), format!("{stem}.d.cts"))?;
        fs::rename(format!("{stem}.d.ts"), format!("{stem}.d.mts"))?;
        fs::remove_file(format!("{stem}_bg.wasm.d.ts"))?;
    } else {
        fs::write(format!("{stem}.cjs"), glue + "\nmodule.exports = wasm_bindgen;\n")?;
    }
    Ok(())
}

/// Declares the parameters of the imports that catch errors. V8 compiles a further adapter, while
/// the program waits, for each import that declares fewer than it is given.
fn with_arities(glue: &str) -> String {
    const CATCHING: &str = "() { return handleError(function (";
    let declared = |line: &str| {
        let (start, rest) = line.split_once(CATCHING)?;
        let (parameters, _) = rest.split_once(')')?;
        Some(format!("{start}({parameters}) {{ return handleError(function ({rest}"))
    };
    glue.lines().map(|line| declared(line).unwrap_or_else(|| line.to_owned()) + "\n").collect()
}

fn component(input: &str, output: &str) -> Result<()> {
    let module = fs::read(input)?;
    let mut encoder = wit_component::ComponentEncoder::default();
    fs::write(output, encoder.validate(true).module(&module)?.encode()?)?;
    Ok(())
}
