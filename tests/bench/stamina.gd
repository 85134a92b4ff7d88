extends RustCharacterAbility
## A typical ability: always active, with a little arithmetic and a veto.

var _stamina := 1.0


func _can_start() -> bool:
	return true


func _tick(delta: float) -> bool:
	_stamina = clampf(_stamina + (-0.1 if character.sprint_held else 0.3) * delta, 0.0, 1.0)
	return true


func _vetoes_sprint() -> bool:
	return _stamina <= 0.0
