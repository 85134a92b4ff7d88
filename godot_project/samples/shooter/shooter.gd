extends Node3D
## The game's rules: collect every relic, then reach the gate.

signal relics_changed(collected: int, total: int)
signal ended(won: bool)
signal told(message: String)

const Relic := preload("props/relic.gd")
const Gate := preload("props/gate.gd")
const Saves := preload("saves.gd")
const Sounds := preload("sounds.gd")

var is_over := false

@onready var _player: RustCharacterController = $Player
@onready var _gate: Gate = $Gate
@onready var _relics := $Relics.get_children()


func _ready() -> void:
	# Baked here, so that you can move the walls and just press play.
	($Level as NavigationRegion3D).bake_navigation_mesh(false)
	for relic: Relic in _relics:
		relic.collected.connect(count_relics)
	count_relics()


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"shooter_restart"):
		get_tree().reload_current_scene()
	elif event.is_action_pressed(&"shooter_save") and not is_over:
		told.emit("Saved" if Saves.write(self) == OK else "The game could not be saved")
	elif event.is_action_pressed(&"shooter_load"):
		_quick_load()


func count_relics() -> void:
	var found := _relics.filter(func(relic: Relic) -> bool: return relic.is_collected()).size()
	_gate.is_open = found == _relics.size()
	relics_changed.emit(found, _relics.size())


func _quick_load() -> void:
	if Saves.read(self) != OK:
		told.emit("There is no save that fits this level")
		return
	_set_over(false)
	count_relics()
	told.emit("Loaded")


func _end(won: bool) -> void:
	if not is_over:
		_set_over(true)
		Sounds.play(Sounds.FANFARE if won else Sounds.DIRGE, _player)
		ended.emit(won)


func _set_over(over: bool) -> void:
	is_over = over
	_player.input_enabled = not over
	var has_escaped := over and not RustCharacterHealth.of(_player).is_dead()
	$Enemies.process_mode = PROCESS_MODE_DISABLED if has_escaped else PROCESS_MODE_INHERIT
