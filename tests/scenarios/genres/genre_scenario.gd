extends CharacterScenario
## A test of the ready scenes and presets, on open ground.

const GENRES: Array[String] = [
	"third_person", "first_person", "platformer", "side_view", "isometric"
]


func _ready() -> void:
	add_ground()


static func scene_of(genre: String) -> String:
	return "res://addons/rust_character/scenes/%s.tscn" % genre


static func preset_of(genre: String) -> RustCharacterRon:
	return load("res://addons/rust_character/presets/%s.ron" % genre)


func spawn(genre: String, at := Vector3.ZERO) -> void:
	await spawn_player(at, scene_of(genre))


func hold_key(key: Key, seconds: float) -> void:
	send_key(key, true)
	await wait(seconds)
	send_key(key, false)


## The steady velocity that holding `key` leads to.
func velocity_with(key: Key) -> Vector3:
	await hold_key(key, 1.0)
	return player.velocity


## The way that the camera looks.
func view() -> Vector3:
	return -rig.get_camera().global_basis.z


func check_along(actual: Vector3, wanted: Vector3, what: String) -> void:
	var is_along := actual.length() > 0.01 and actual.angle_to(wanted) < 0.02
	check(is_along, "%s: %s, wanted along %s" % [what, actual, wanted])


## The state that each `state_changed` leads to, from now on.
func record_states() -> Array[StringName]:
	var states: Array[StringName] = []
	player.state_changed.connect(func(_from: StringName, to: StringName) -> void: states.append(to))
	return states


## Gives `node` a `use()` that counts its calls in `uses`.
func make_usable(node: Node, parameters := "") -> Node:
	var script := GDScript.new()
	script.source_code = "extends Node\nvar uses := 0\nfunc use(%s) -> void: uses += 1" % parameters
	script.reload()
	node.set_script(script)
	return node
