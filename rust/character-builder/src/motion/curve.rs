//! Interpolation.

/// A cubic through `(time, value)` keys that never overshoots them, and starts and ends at rest.
/// A value that two keys share is held exactly, which is what keeps a keyed foot planted.
pub fn curve(keys: &[(f32, f32)], time: f32) -> f32 {
    let next = keys.partition_point(|key| key.0 <= time).clamp(1, keys.len() - 1);
    let ((start, from), (end, to)) = (keys[next - 1], keys[next]);
    let span = end - start;
    let share = ((time - start) / span).clamp(0.0, 1.0);
    hermite(from, to, [tangent(keys, next - 1) * span, tangent(keys, next) * span], share)
}

pub fn hermite(from: f32, to: f32, [leaving, arriving]: [f32; 2], share: f32) -> f32 {
    let rest = 1.0 - share;
    from + (to - from) * smoothstep(share) + share * rest * (leaving * rest - arriving * share)
}

pub fn smoothstep(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// The harmonic mean of the slopes on both sides, or zero where the curve turns.
fn tangent(keys: &[(f32, f32)], index: usize) -> f32 {
    if index == 0 || index + 1 == keys.len() {
        return 0.0;
    }
    let slope = |from: usize| (keys[from + 1].1 - keys[from].1) / (keys[from + 1].0 - keys[from].0);
    let (before, after) = (slope(index - 1), slope(index));
    if before * after > 0.0 { 2.0 * before * after / (before + after) } else { 0.0 }
}
