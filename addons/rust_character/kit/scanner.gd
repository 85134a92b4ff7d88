extends RustCharacterItem
## A relic scanner. When its cast finishes, it calls `reveal()` on each collectable in range.

const PULSE_SECONDS := 0.7

## The group of the nodes that it finds.
@export var group := &"collectables"
@export_custom(PROPERTY_HINT_NONE, "suffix:m") var radius := 16.0

@onready var _pulse: Node3D = $Pulse


func _use() -> void:
	var centre := character.global_position
	for node in get_tree().get_nodes_in_group(group):
		var found := node as Node3D
		if found and found.has_method(&"reveal"):
			if found.global_position.distance_to(centre) <= radius:
				found.call(&"reveal")
	_pulse.global_position = equipment.get_aim_origin()
	_pulse.scale = Vector3.ONE
	_pulse.show()
	var tween := create_tween()
	tween.tween_property(_pulse, "scale", Vector3(radius, 1.0, radius), PULSE_SECONDS)
	tween.tween_callback(_pulse.hide)
