extends Node3D
## A wandering crowd around the player, with a slider for its size and a readout of what it costs.

const WALKER := preload("walker.tscn")
## Adding more than this in one frame would stall the slider.
const SPAWNS_PER_FRAME := 20
const SQUARE_METRES_EACH := 12.0
const SMALLEST_RADIUS := 8.0
## Nobody appears nearer than this to the middle, where the player starts.
const CLEARING := 3.0
const TICKS_PER_DECISION := 150
const REST_CHANCE := 0.3
const SPRINT_CHANCE := 0.25
const ATTACK_CHANCE := 0.06
const READOUT_USEC := 500_000

var _walkers: Array[RustCharacterController] = []
var _frames := 0
var _counting_since := Time.get_ticks_usec()

@onready var _count: HSlider = %Count
@onready var _count_label: Label = %CountLabel
@onready var _lod: CheckButton = %Lod
@onready var _readout: Label = %Readout


func _process(_delta: float) -> void:
	var wanted := int(_count.value)
	for index in clampi(wanted - _walkers.size(), 0, SPAWNS_PER_FRAME):
		_spawn()
	while _walkers.size() > wanted:
		_walkers[-1].queue_free()
		_walkers.pop_back()
	_count_label.text = "%d characters" % _walkers.size()
	_show_frame_time()


## Each walker decides on a tick of its own, so that no tick has much to do.
func _physics_process(_delta: float) -> void:
	var first := Engine.get_physics_frames() % TICKS_PER_DECISION
	for index in range(first, _walkers.size(), TICKS_PER_DECISION):
		_decide(_walkers[index])


func _spawn() -> void:
	var walker: RustCharacterController = WALKER.instantiate()
	walker.position = _random_spot()
	_apply_lod(walker)
	add_child(walker)
	_walkers.append(walker)
	_decide(walker)


func _decide(walker: RustCharacterController) -> void:
	var heading := walker.position.direction_to(_random_spot())
	walker.move_direction = Vector3.ZERO if randf() < REST_CHANCE else heading
	walker.sprint_held = randf() < SPRINT_CHANCE
	if randf() < ATTACK_CHANCE:
		walker.attack(&"slash")


func _random_spot() -> Vector3:
	var radius := maxf(sqrt(_count.value * SQUARE_METRES_EACH / PI), SMALLEST_RADIUS)
	var distance := lerpf(CLEARING, radius, sqrt(randf()))
	return Vector3.FORWARD.rotated(Vector3.UP, randf() * TAU) * distance


func _show_frame_time() -> void:
	_frames += 1
	var elapsed := Time.get_ticks_usec() - _counting_since
	if elapsed < READOUT_USEC:
		return
	var frame_msec := elapsed / 1000.0 / _frames
	var tick_msec := Performance.get_monitor(Performance.TIME_PHYSICS_PROCESS) * 1000.0
	var figures := [frame_msec, 1000.0 / frame_msec, tick_msec]
	_readout.text = "Frame: %.1f ms (%.0f a second)\nSlowest physics tick: %.1f ms" % figures
	_frames = 0
	_counting_since += elapsed


func _apply_lod(walker: RustCharacterController) -> void:
	var animator: RustCharacterAnimator = walker.get_node("Animator")
	animator.lod_enabled = _lod.button_pressed
	walker.lod_enabled = _lod.button_pressed


func _on_lod_toggled(_is_on: bool) -> void:
	for walker in _walkers:
		_apply_lod(walker)
