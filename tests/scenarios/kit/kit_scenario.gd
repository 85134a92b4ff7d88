class_name KitScenario
extends CharacterScenario
## A test with the kit's ready player and enemy.

const KIT := "res://addons/rust_character/kit/%s.tscn"
const RIFLE := 0
const SCANNER := 1
const STIM := 2
const UNARMED := 3

var health: RustCharacterHealth
var equipment: RustCharacterEquipment
var enemy: RustCharacterController
var brain: RustCharacterBrain
var perception: RustCharacterPerception
var navigator: RustCharacterNavigator


## Ground, boxes that stand on it, and a navigation mesh round them.
func add_level(walls: Array[AABB] = []) -> void:
	add_box(Vector3(-20, -1, -20), Vector3(20, 0, 20))
	for wall in walls:
		add_box(wall.position, wall.end)
	var mesh := NavigationMesh.new()
	mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	var geometry := NavigationMeshSourceGeometryData3D.new()
	NavigationServer3D.parse_source_geometry_data(mesh, geometry, self)
	NavigationServer3D.bake_from_source_geometry_data(mesh, geometry)
	var region := NavigationRegion3D.new()
	# Game time runs far ahead of the engine's background work here.
	NavigationServer3D.map_set_use_async_iterations(get_world_3d().navigation_map, false)
	NavigationServer3D.region_set_use_async_iterations(region.get_rid(), false)
	region.navigation_mesh = mesh
	add_child(region)


func add_hero(at := Vector3.ZERO, is_scripted := true) -> void:
	make_player(KIT % "player").position = at
	player.player_controlled = not is_scripted
	health = player.get_node("Health")
	equipment = player.get_node("Equipment")
	add_child(player)


## It faces +Z.
func add_enemy(at := Vector3.ZERO, has_brain := true) -> RustCharacterController:
	enemy = load(KIT % "enemy").instantiate()
	enemy.position = at
	brain = enemy.get_node("Brain")
	perception = enemy.get_node("Perception")
	navigator = enemy.get_node("Navigator")
	if not has_brain:
		brain.free()
	add_child(enemy)
	return enemy


func reaches(state: StringName, timeout := 10.0) -> bool:
	return await wait_until(func() -> bool: return brain.get_state_name() == state, timeout)


func attach(node: Node, source: String) -> Node:
	var script := GDScript.new()
	script.source_code = "extends %s\n%s" % [node.get_class(), source]
	script.reload()
	node.set_script(script)
	return node
