//! `replay gif`.

use crate::common::Desk;

/// Each picture as a viewer would show it, in the palette's numbers.
fn pictures(desk: &Desk, name: &str) -> Vec<Vec<u8>> {
    let mut gif = ::gif::DecodeOptions::new()
        .read_info(std::fs::File::open(desk.path(name)).unwrap())
        .unwrap();
    let width = usize::from(gif.width());
    let mut screen = vec![0; width * usize::from(gif.height())];
    let mut all = Vec::new();
    while let Some(frame) = gif.read_next_frame().unwrap() {
        let rows = &mut screen[usize::from(frame.top) * width..];
        for (pixel, &colour) in rows.iter_mut().zip(frame.buffer.iter()) {
            if Some(colour) != frame.transparent {
                *pixel = colour;
            }
        }
        all.push(screen.clone());
    }
    all
}

#[test]
fn a_range_of_calls_gives_the_same_pictures_as_those_calls_in_a_longer_one() {
    let desk = Desk::new();
    desk.run("match --rules loot --seed 7 --rounds 1 --replay m.jsonl")
        .ok();
    desk.run("replay gif m.jsonl --calls 1-6 --out long.gif")
        .ok();
    desk.run("replay gif m.jsonl --calls 4-6 --out short.gif")
        .ok()
        .complains("Wrote short.gif");
    let long = pictures(&desk, "long.gif");
    let short = pictures(&desk, "short.gif");
    assert!(short.len() > 2 && long.len() > short.len() && long.ends_with(&short[1..]));
    assert!(long.windows(2).all(|pair| pair[0] != pair[1]) && !long[0].contains(&0));
}

#[test]
fn a_range_outside_the_match_is_refused_and_the_replay_is_never_overwritten() {
    let desk = Desk::new();
    desk.run("match builtin:idle builtin:idle --rounds 2 --replay m.jsonl")
        .ok();
    desk.run("replay gif m.jsonl --calls 5- --out m.gif")
        .exits(2)
        .complains("the match has 4 calls");
    desk.run("replay gif m.jsonl --calls 3-2 --out m.gif")
        .exits(2)
        .complains("as in 120-180");
    desk.run("replay gif m.jsonl --out ./m.jsonl")
        .exits(2)
        .complains("overwrite");
    assert!(!desk.path("m.gif").exists());
    desk.run("replay gif m.jsonl --out m.gif")
        .ok()
        .complains("0 calls");
}
