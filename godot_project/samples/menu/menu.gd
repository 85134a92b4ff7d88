extends Node3D
## Lists the samples, and opens the chosen one.

const WAY_BACK := preload("way_back.tscn")
## Each is a title, a scene under res://samples, and what it shows.
const SAMPLES: Array[Array] = [
	["Adventure", "adventure/adventure", "Ledges, a ladder, a pool, a slide and a sword fight"],
	[
		"Third person",
		"playground/playground",
		"Stairs, slopes, platforms, gravity, and a target to lock on to"
	],
	["First person", "genres/first_person", "Mouse look, crouching, and things to use"],
	["Platformer", "genres/platformer", "Air jumps, with stamina and a wall jump in GDScript"],
	["Side view", "genres/side_view", "A hero who plants its feet to attack, and its state"],
	["Isometric", "genres/isometric", "Twin-stick aiming, a combo, and a camera to drag"],
	["Split screen", "genres/split_screen", "One player on the keyboard and one on a gamepad"],
	["Shooter", "shooter/shooter", "Equipment, health, and enemies that see and hear"],
	["Crowd", "crowd/crowd", "Hundreds of characters at once"],
	["Multiplayer", "multiplayer/multiplayer", "Characters over a network"],
]

@onready var _list: Container = %List
@onready var _summary: Label = %Summary


func _ready() -> void:
	for sample in SAMPLES:
		var button := Button.new()
		button.text = sample[0]
		button.alignment = HORIZONTAL_ALIGNMENT_LEFT
		button.pressed.connect(_open.bind("res://samples/%s.tscn" % sample[1]))
		button.mouse_entered.connect(button.grab_focus)
		button.focus_entered.connect(_summary.set_text.bind(sample[2]))
		_list.add_child(button)
	var first: Button = _list.get_child(0)
	first.grab_focus()


func _open(path: String) -> void:
	get_tree().root.add_child(WAY_BACK.instantiate())
	get_tree().change_scene_to_file(path)
