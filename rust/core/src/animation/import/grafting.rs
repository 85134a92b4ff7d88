//! Converts clips between a file's hierarchy and the mended one.

use super::clip::{Clip, Track};
use crate::animation::rig::{Graft, Grafts, Skeleton, Trs};

impl Grafts {
    pub fn clip_from_file(&self, skeleton: &Skeleton, clip: &mut Clip) {
        self.convert(clip, |graft, local| self.mended_local(graft.joint, skeleton, local));
    }

    pub fn clip_to_file(&self, skeleton: &Skeleton, clip: &mut Clip) {
        self.convert(clip, |graft, local| Self::file_local(graft, skeleton, local));
    }

    fn convert(&self, clip: &mut Clip, convert: impl Fn(&Graft, &dyn Fn(usize) -> Trs) -> Trs) {
        let track = |graft| {
            let at = |frame: usize| convert(graft, &|joint| clip.local(joint, frame as f32));
            Track::of_locals(clip.frames().map(at).collect::<Vec<_>>().into_iter())
        };
        let tracks: Vec<Track> = self.0.iter().map(track).collect();
        self.0.iter().zip(tracks).for_each(|(graft, track)| clip.tracks[graft.joint] = track);
    }
}
