extends RustCharacterController
## Shows what an enemy thinks: a mark over its head, and its field of view on the ground.

const Sounds := preload("../sounds.gd")
const MARKS: Dictionary[StringName, String] = {&"alert": "?", &"chasing": "!", &"attacking": "!"}
const CALM := Color(0.75, 0.85, 1.0, 0.24)
const ALARMED := Color(1.0, 0.2, 0.1, 0.4)
const VIEW_RAYS := 24

@export var paint: Material

@onready var _senses: RustCharacterPerception = $Perception
@onready var _mark: Label3D = $Mark
@onready var _view: MeshInstance3D = $View
@onready var _layer := collision_layer


func _ready() -> void:
	for mesh: MeshInstance3D in $Model.find_children("*", "MeshInstance3D"):
		mesh.material_overlay = paint


func _physics_process(_delta: float) -> void:
	if _view.visible:
		_draw_view()


func _draw_view() -> void:
	var mesh: ImmediateMesh = _view.mesh
	var eyes := global_position + Vector3.UP * _senses.eye_height
	var tint := CALM.lerp(ALARMED, _senses.awareness)
	mesh.clear_surfaces()
	mesh.surface_begin(Mesh.PRIMITIVE_TRIANGLE_STRIP)
	for ray in VIEW_RAYS + 1:
		var angle := deg_to_rad(_senses.sight_degrees) * (float(ray) / VIEW_RAYS - 0.5)
		var end := eyes + facing.rotated(Vector3.UP, angle) * _senses.sight_range
		var query := PhysicsRayQueryParameters3D.create(eyes, end, _senses.wall_mask)
		end = get_world_3d().direct_space_state.intersect_ray(query).get("position", end)
		mesh.surface_set_color(tint)
		mesh.surface_add_vertex(Vector3.ZERO)
		mesh.surface_set_color(
			tint.lerp(Color(tint, tint.a / 4.0), eyes.distance_to(end) / _senses.sight_range)
		)
		mesh.surface_add_vertex(global_basis.inverse() * (end - eyes))
	mesh.surface_end()


func _on_brain_state_changed(from: StringName, to: StringName) -> void:
	_mark.text = MARKS.get(to, "")
	_mark.modulate = Color.GOLD if to == &"alert" else Color.TOMATO
	_view.visible = to in [&"idle", &"alert"]
	# The dead stop neither feet nor bullets.
	collision_layer = 0 if to == &"dead" else _layer
	if to == &"chasing" and from != &"attacking":
		Sounds.play(Sounds.ALARM, self)
