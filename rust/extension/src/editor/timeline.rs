//! Shows an action's clip, windows and events in the inspector, and poses the model where it is scrubbed.

use std::ops::Range;
use std::rc::Rc;

use godot::classes::control::CursorShape;
use godot::classes::notify::ControlNotification;
use godot::classes::{Control, EditorInterface, IControl, InputEvent, InputEventMouse};
use godot::global::{HorizontalAlignment, MouseButtonMask};
use godot::prelude::*;
use rust_character_core::actions::ActionSpec;

use super::drop_downs::edited_animator;
use super::preview::PosePreview;
use crate::action::RustCharacterAction;
use crate::animator::ModelInstance;

/// In pixels, before the editor's scale.
const ROW: f32 = 20.0;
const MARGIN: f32 = 6.0;
const BAR_ALPHA: f32 = 0.45;

/// A window, or an event if it has no length. Its colour is one of the editor's theme.
#[derive(PartialEq)]
struct Row {
    label: String,
    span: Range<f32>,
    colour: &'static str,
}

#[derive(GodotClass)]
#[class(base = Control, init, tool, internal)]
pub struct RustCharacterTimeline {
    action: Option<Gd<RustCharacterAction>>,
    model: Option<Rc<ModelInstance>>,
    /// The clip comes first.
    rows: Vec<Row>,
    /// Where it was scrubbed to, in seconds of the clip.
    playhead: Option<f32>,
    preview: PosePreview,
    base: Base<Control>,
}

#[godot_api]
impl IControl for RustCharacterTimeline {
    /// Nothing announces a change to a resource's property.
    fn process(&mut self, _delta: f64) {
        let spec = self.action.as_ref().map(|action| action.bind().spec());
        let rows = match spec {
            Some(Ok(spec)) => self.rows_of(&spec),
            Some(Err(fix)) => vec![Row { label: fix, span: 0.0..1.0, colour: "error_color" }],
            None => Vec::new(),
        };
        if std::mem::replace(&mut self.rows, rows) != self.rows {
            let height = (self.rows.len() + 1) as f32 * ROW * scale();
            self.base_mut().set_custom_minimum_size(Vector2::new(0.0, height));
            self.playhead.into_iter().for_each(|time| self.scrub(time));
            self.base_mut().queue_redraw();
        }
    }

    fn gui_input(&mut self, event: Gd<InputEvent>) {
        let drag = event
            .try_cast::<InputEventMouse>()
            .ok()
            .filter(|mouse| mouse.get_button_mask().is_set(MouseButtonMask::LEFT));
        if let Some(drag) = drag {
            let track = self.track();
            self.scrub(
                ((drag.get_position().x - track.start) / (track.end - track.start)).clamp(0.0, 1.0)
                    * self.seconds(),
            );
        }
    }

    fn draw(&mut self) {
        let (row_height, track, seconds) = (ROW * scale(), self.track(), self.seconds());
        let x_of = |time: f32| track.start + (track.end - track.start) * (time / seconds).min(1.0);
        let (mut canvas, size) = (self.base().clone(), self.base().get_size());
        let theme = canvas.clone();
        let colour = |name: &str| theme.get_theme_color_ex(name).theme_type("Editor").done();
        let Some(font) = canvas.get_theme_default_font() else { return };
        let font_size = canvas.get_theme_default_font_size();
        let write = |canvas: &mut Gd<Control>, row: usize, text: &str| {
            let baseline = Vector2::new(track.start + MARGIN, (row as f32 + 0.75) * row_height);
            canvas
                .draw_string_ex(&font, baseline, text)
                .alignment(HorizontalAlignment::LEFT)
                .width(track.end - baseline.x)
                .font_size(font_size)
                .modulate(colour("font_color"))
                .done();
        };
        canvas.draw_rect(Rect2::new(Vector2::ZERO, size), colour("dark_color_2"));
        for (index, Row { label, span, colour: name }) in self.rows.iter().enumerate() {
            let (left, width) = (x_of(span.start), x_of(span.end) - x_of(span.start));
            let corner = Vector2::new(left, index as f32 * row_height + 1.0);
            let alpha = if span.is_empty() { 1.0 } else { BAR_ALPHA };
            canvas.draw_rect(
                Rect2::new(corner, Vector2::new(width.max(MARGIN / 2.0), row_height - 2.0)),
                colour(name).with_alpha(alpha),
            );
            write(&mut canvas, index, label);
        }
        let hint =
            if self.model.is_some() { "Drag to pose the model" } else { "Open a character to pose it" };
        write(
            &mut canvas,
            self.rows.len(),
            &self.playhead.map_or(hint.to_owned(), |time| format!("{time:.2} s")),
        );
        if let Some(x) = self.playhead.map(x_of) {
            canvas.draw_line(Vector2::new(x, 0.0), Vector2::new(x, size.y), colour("font_hover_color"));
        }
    }

    fn on_notification(&mut self, what: ControlNotification) {
        if what == ControlNotification::EXIT_TREE {
            (self.preview, self.playhead) = Default::default();
        }
    }
}

impl RustCharacterTimeline {
    pub fn of(action: Gd<RustCharacterAction>) -> Gd<Self> {
        let mut timeline = Self::new_alloc();
        timeline.bind_mut().action = Some(action);
        timeline.bind_mut().model = edited_animator().and_then(|animator| animator.bind().reload());
        timeline.set_default_cursor_shape(CursorShape::HSIZE);
        timeline
    }

    fn scrub(&mut self, time: f32) {
        self.playhead = Some(time);
        let spec = self.action.as_ref().and_then(|action| action.bind().spec().ok());
        if let Some((model, spec)) = self.model.as_ref().filter(|model| model.nodes.is_alive()).zip(spec) {
            self.preview.show(model, &spec, time);
        }
        self.base_mut().queue_redraw();
    }

    fn rows_of(&self, spec: &ActionSpec) -> Vec<Row> {
        let clip_length =
            self.model.as_ref().and_then(|model| Some(model.set.clip(model.find_action(&spec.clip)?).length));
        let (windows, end) = (&spec.windows, spec.length.or(clip_length).unwrap_or(1.0));
        let title = match clip_length {
            Some(seconds) => format!("{}: {seconds:.2} s", spec.clip),
            None if self.model.is_some() && !spec.clip.is_empty() => {
                format!("The model has no clip \"{}\"", spec.clip)
            }
            None => format!("{end:.2} s"),
        };
        let cancel_after = windows.cancel_after.or((!spec.ended_by.is_empty()).then_some(0.0));
        let combo =
            windows.combo_after.or(windows.cancel_after).unwrap_or(end)..windows.combo_until.unwrap_or(end);
        let spans = [
            ("Input ends it", cancel_after.map(|from| from..end), "warning_color"),
            ("Combo", (!spec.next.is_empty()).then_some(combo), "accent_color"),
            (
                "Invulnerable",
                Some(windows.invulnerable.clone()).filter(|span| !span.is_empty()),
                "success_color",
            ),
            ("Armor", Some(windows.armor.clone()).filter(|span| !span.is_empty()), "success_color"),
        ];
        let row = |label: &str, span: Range<f32>, colour| Row {
            label: format!("{label}: {:.2} s", span.start),
            span,
            colour,
        };
        let mut rows =
            vec![Row { label: title, span: 0.0..clip_length.unwrap_or(end), colour: "disabled_font_color" }];
        rows.extend(spec.length.map(|length| row("Ends", length..length, "font_color")));
        rows.extend(spans.into_iter().filter_map(|(label, span, colour)| Some(row(label, span?, colour))));
        rows.extend(
            windows.events.iter().map(|event| row(&event.name, event.time..event.time, "error_color")),
        );
        rows
    }

    /// The time that its width stands for.
    fn seconds(&self) -> f32 {
        self.rows.iter().map(|row| row.span.end).filter(|end| end.is_finite()).fold(f32::EPSILON, f32::max)
    }

    /// In pixels.
    fn track(&self) -> Range<f32> {
        MARGIN..(self.base().get_size().x - MARGIN).max(MARGIN + 1.0)
    }
}

fn scale() -> f32 {
    EditorInterface::singleton().get_editor_scale()
}
