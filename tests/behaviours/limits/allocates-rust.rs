// expect: MLE
// manifest: memory_limit = 64
fn main() {
    let kept: Vec<Vec<u8>> = (0..1000).map(|i| vec![(i % 255 + 1) as u8; 1 << 20]).collect();
    println!("{}", kept.iter().flatten().map(|&byte| byte as u64).sum::<u64>());
}
