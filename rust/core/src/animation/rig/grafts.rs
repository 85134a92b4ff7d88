//! Hangs each limb from the joint that it follows, where a file hangs it from another.
//!
//! Rigify's deforming limbs hang from controls, and a Biped's thighs from its spine. The rigging tool's constraints hold
//! them in place, and are not exported. Poses are made on the mended hierarchy, and converted to the file's to be shown.

use glam::Vec3;

use super::names::BoneName;
use super::skeleton::{Skeleton, Trs};
use crate::animation::math::lowest_by;

/// A joint as its file has it.
#[derive(Debug, Clone, Copy)]
pub struct Graft {
    pub joint: usize,
    pub parent: Option<usize>,
    pub rest: Trs,
}

#[derive(Debug, Clone, Default)]
pub struct Grafts(pub Vec<Graft>);

impl Grafts {
    /// A joint in the space of its parent in the file, given the mended skeleton's locals.
    pub fn file_local(graft: &Graft, skeleton: &Skeleton, local: impl Fn(usize) -> Trs) -> Trs {
        let parent = graft.parent.map_or(Trs::IDENTITY, |parent| skeleton.place(parent, &local));
        parent.local_of(skeleton.place(graft.joint, &local))
    }

    /// A joint in the space of its parent in the mended skeleton, given the file's locals.
    pub fn mended_local(&self, joint: usize, skeleton: &Skeleton, local: impl Fn(usize) -> Trs) -> Trs {
        let file_parent =
            |&joint: &usize| self.of(joint).map_or(skeleton.joints[joint].parent, |graft| graft.parent);
        let place = |joint: Option<usize>| {
            std::iter::successors(joint, file_parent).fold(Trs::IDENTITY, |below, above| local(above) * below)
        };
        place(skeleton.joints[joint].parent).local_of(place(Some(joint)))
    }

    pub fn of(&self, joint: usize) -> Option<&Graft> {
        self.0.iter().find(|graft| graft.joint == joint)
    }
}

impl Skeleton {
    /// The parent that each joint should have.
    pub fn mended_parents(&self) -> Vec<Option<usize>> {
        let names = BoneName::of_all(self);
        let mut parents: Vec<Option<usize>> = self.joints.iter().map(|joint| joint.parent).collect();
        if names.iter().any(|name| name.is_control) {
            self.join_deforming_bones(&names, &mut parents);
        }
        for joint in self.body() {
            parents[joint] = self.biped_parent(&names, joint).or(parents[joint]);
        }
        parents
    }

    fn biped_parent(&self, names: &[BoneName], joint: usize) -> Option<usize> {
        let (parent, says) = (self.joints[joint].parent?, |joint: usize, part| names[joint].says(&[part]));
        if says(joint, "clavicle") && says(parent, "neck") {
            self.ancestry(parent).find(|&above| !says(above, "neck"))
        } else if says(joint, "thigh") && says(parent, "spine") {
            self.joints[parent].parent.filter(|&above| says(above, "pelvis"))
        } else if says(joint, "fore") && says(joint, "twist") {
            self.children(parent).find(|&other| says(other, "forearm") && !names[other].is_helper())
        } else {
            None
        }
    }

    /// Makes one tree of the deforming bones, which are scattered among the controls in runs.
    fn join_deforming_bones(&self, names: &[BoneName], parents: &mut [Option<usize>]) {
        let deforms = |joint: &usize| self.joints[*joint].is_body && !names[*joint].is_control;
        let run_from = |top: usize| -> Vec<usize> {
            let top_of = |joint: usize| self.ancestry(joint).take_while(deforms).last();
            self.body().filter(|&joint| top_of(joint) == Some(top)).collect()
        };
        let mut runs: Vec<Vec<usize>> = self.body().map(run_from).filter(|run| !run.is_empty()).collect();
        let is_spine =
            |run: &[usize]| names[run[0]].leftness() == 0.0 && names[run[0]].says(&["spine", "hip"]);
        let at: Vec<Vec3> = self.rest_pose().place_all(Trs::IDENTITY).iter().map(|it| it.position).collect();
        // The spine from its foot up, and then the longest first.
        let rank = |run: &[usize]| if is_spine(run) { (0, at[run[0]].y) } else { (1, -(run.len() as f32)) };
        runs.sort_by(|a, b| rank(a).0.cmp(&rank(b).0).then(rank(a).1.total_cmp(&rank(b).1)));
        for (index, run) in runs.iter().enumerate().skip(1) {
            let top = run[0];
            let is_free =
                |other: &usize| !std::iter::successors(Some(*other), |&it| parents[it]).any(|it| it == top);
            // A control has the name of the bone that it drives, under another prefix.
            let driven = |control: usize| {
                let part = |joint: usize| self.joints[joint].name.split_once('-').map(|parts| parts.1);
                let is_twin = |&other: &usize| {
                    other == control || part(other).is_some_and(|it| Some(it) == part(control))
                };
                self.body().filter(deforms).filter(is_twin).find(is_free)
            };
            let is_shoulder = |other: &usize| {
                names[top].says(&["arm"])
                    && names[*other].says(&["shoulder"])
                    && names[*other].leftness() == names[top].leftness()
            };
            // Fingers are nearer to each other than to their hand, so only a longer run can be a parent.
            let longer = runs[..index].iter().filter(|other| is_spine(other) || other.len() > run.len());
            let nearest = || {
                let bones = longer.flatten().copied().filter(is_free);
                lowest_by(bones, |&bone| self.distance_to_bone(&at, bone, at[top]))
            };
            let parent = (self.ancestry(top).skip(1).find_map(driven))
                .or_else(|| self.body().filter(deforms).filter(is_shoulder).find(is_free))
                .or_else(nearest);
            parents[top] = parent.or(parents[top]);
        }
    }

    /// A bone with no child is taken to go on as the one before it does, for twice as far.
    fn distance_to_bone(&self, at: &[Vec3], bone: usize, point: Vec3) -> f32 {
        let before = self.joints[bone].parent.map_or(Vec3::ZERO, |parent| 2.0 * (at[bone] - at[parent]));
        let along = self.children(bone).next().map_or(before, |child| at[child] - at[bone]);
        let share = (point - at[bone]).dot(along) / along.length_squared().max(f32::MIN_POSITIVE);
        point.distance(at[bone] + along * share.clamp(0.0, 1.0))
    }
}
