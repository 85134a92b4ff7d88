@tool
extends RefCounted
## The base of the editor's tests, which work its real menus and docks. Each starts in a new level.

const Addon := preload("addon.gd")
const GENRES := [
	"Adventure", "Third Person", "First Person", "Platformer", "Side View", "Isometric"
]

static var sample := Addon.path("character/character.glb")

var failures: Array[String] = []
var checks := 0
var path := "res://level_%d.tscn" % Time.get_ticks_usec()
var level: Node3D


func check(holds: bool, what: String) -> void:
	checks += 1
	if not holds:
		failures.append(what)


func check_equal(actual: Variant, wanted: Variant, what: String) -> void:
	check(actual == wanted, "%s: %s, wanted %s" % [what, actual, wanted])


func settle(frames := 4) -> void:
	for frame in frames:
		await Engine.get_main_loop().process_frame


func open_level() -> void:
	var empty := Node3D.new()
	empty.name = "Level"
	var scene := PackedScene.new()
	scene.pack(empty)
	empty.free()
	ResourceSaver.save(scene, path)
	await reopen()


func reopen() -> void:
	EditorInterface.close_scene()
	await settle()
	EditorInterface.open_scene_from_path(path)
	await settle()
	level = EditorInterface.get_edited_scene_root()


## Saves the level, and gives the file's text.
func save() -> String:
	EditorInterface.save_scene_as(path, false)
	return FileAccess.get_file_as_string(path)


func add(node: Node, parent: Node = level) -> Node:
	parent.add_child(node, true)
	node.owner = level
	return node


func add_model(file := sample) -> Node3D:
	return add(load(file).instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE))


func select(node: Node) -> void:
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(node)
	EditorInterface.edit_node(node)
	await settle()


## Changes a property as the inspector does.
func edit(object: Object, property: StringName, value: Variant) -> void:
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action("Edit", UndoRedo.MERGE_DISABLE, level)
	history.add_do_property(object, property, value)
	history.add_undo_property(object, property, object.get(property))
	history.commit_action()
	await settle()


## Presses Ctrl+Z, or with Shift to redo.
func undo(redo := false) -> void:
	var key := InputEventKey.new()
	key.keycode = KEY_Z
	key.command_or_control_autoremap = true
	key.shift_pressed = redo
	key.pressed = true
	level.get_tree().root.push_input(key)
	await settle()


func controls(type: String, under: Node = EditorInterface.get_base_control()) -> Array[Node]:
	return under.find_children("*", type, true, false)


func button(text: String) -> Button:
	return controls("Button").filter(func(found: Button) -> bool: return found.text == text).back()


func make_character(model: Node3D, genre := "Third Person") -> RustCharacterController:
	await select(model)
	var menu: MenuButton = button("Make Character")
	check(menu.visible, "the menu is offered for " + model.name)
	menu.get_popup().index_pressed.emit(GENRES.find(genre))
	await settle()
	return model.get_parent() as RustCharacterController
