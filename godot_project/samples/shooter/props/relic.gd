extends Area3D
## A collectable. It is hidden until a scanner reveals it, and taking it is loud.

signal collected

enum Stage { HIDDEN, REVEALED, COLLECTED }

const Sounds := preload("../sounds.gd")
## Radians in each second.
const SPIN := 1.5

@export_custom(PROPERTY_HINT_NONE, "suffix:m") var loudness := 11.0

var stage := Stage.HIDDEN:
	set(value):
		stage = value
		_gem.visible = stage == Stage.REVEALED
		_rune.visible = stage != Stage.COLLECTED

@onready var _gem: Node3D = $Gem
@onready var _rune: Node3D = $Rune


func _physics_process(delta: float) -> void:
	if stage != Stage.REVEALED:
		return
	_gem.rotate_y(SPIN * delta)
	for body in get_overlapping_bodies():
		if body.is_in_group(&"player"):
			stage = Stage.COLLECTED
			Sounds.play(Sounds.CHIME, self)
			RustCharacterPerception.make_noise(global_position, loudness, body)
			collected.emit()


func reveal() -> void:
	if stage == Stage.HIDDEN:
		stage = Stage.REVEALED


func is_collected() -> bool:
	return stage == Stage.COLLECTED


func save_state() -> Stage:
	return stage


func load_state(state: Variant) -> Error:
	if state not in Stage.values():
		return ERR_INVALID_DATA
	stage = state
	return OK
