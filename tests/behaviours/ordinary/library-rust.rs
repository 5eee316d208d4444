// expect: AC
use std::{env, fs, process::Command, thread};
fn main() -> std::io::Result<()> {
    fs::write("a", "ok")?;
    let copy = env::temp_dir().join("b");
    fs::copy("a", &copy)?;
    fs::set_permissions("a", fs::metadata(&copy)?.permissions())?;
    let output = thread::spawn(move || Command::new("cat").arg(copy).output()).join().unwrap()?;
    println!("{}", String::from_utf8_lossy(&output.stdout));
    Ok(())
}
