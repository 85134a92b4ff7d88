extends RustCharacterAbility
## Sprinting and jumping use up stamina. With none left, the character trudges until it recovers.

## `share` is from 0 to 1.
signal changed(share: float)

@export_range(0.1, 30.0, 0.1, "suffix:s") var sprint_seconds := 4.0
@export_range(0.1, 30.0, 0.1, "suffix:s") var recovery_seconds := 3.0
@export_range(0.0, 1.0) var jump_cost := 0.1
## Exhaustion lasts until this much has come back.
@export_range(0.0, 1.0) var rested_share := 0.5
@export_range(0.0, 1.0) var exhausted_speed := 0.6

var share := 1.0
var is_exhausted := false


func _ready() -> void:
	character.jumped.connect(_on_jumped)


func _can_start() -> bool:
	return true


func _tick(delta: float) -> bool:
	var is_moving := not character.get_ground_velocity().is_zero_approx()
	if character.sprint_held and is_moving and not is_exhausted and not character.is_crouching():
		_add(-delta / sprint_seconds)
	elif character.is_on_floor():
		_add(delta / recovery_seconds)
	return true


func _stop() -> void:
	character.clear_speed_modifier(&"exhausted")


func _vetoes_sprint() -> bool:
	return is_exhausted


func _vetoes_jump() -> bool:
	return is_exhausted


func _save_state() -> Variant:
	return [share, is_exhausted]


func _load_state(state: Variant) -> void:
	share = state[0]
	is_exhausted = state[1]
	changed.emit(share)


func _on_jumped() -> void:
	if active:
		_add(-jump_cost)


func _add(amount: float) -> void:
	share = clampf(share + amount, 0.0, 1.0)
	is_exhausted = share == 0.0 or (is_exhausted and share < rested_share)
	character.set_speed_modifier(&"exhausted", exhausted_speed if is_exhausted else 1.0)
	changed.emit(share)
