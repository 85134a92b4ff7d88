extends RustCharacterItem
## A healing stim. Its use is a cast, so one is spent only if that finishes.

@export var healing := 50.0


func _can_use() -> bool:
	var health := RustCharacterHealth.of(character)
	return health != null and health.health < health.max_health


func _use() -> void:
	var health := RustCharacterHealth.of(character)
	if health:
		health.heal(healing)
