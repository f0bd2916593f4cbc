//! Prints `openapi.json`.

fn main() {
    print!("{}", carryover_core::server::openapi::document());
}
