extends RustCharacterController
## A character that a script steers: `player_controlled` is off, and `move_direction` is its stick.

const ARRIVAL_METRES := 0.4

## It walks to each child of this node in turn, for ever.
@export var route: Node3D

var _next_stop := 0


func _physics_process(_delta: float) -> void:
	var stop: Node3D = route.get_child(_next_stop)
	var to_stop := (stop.global_position - global_position).slide(up_direction)
	move_direction = to_stop.normalized()
	if to_stop.length() < ARRIVAL_METRES:
		_next_stop = (_next_stop + 1) % route.get_child_count()
