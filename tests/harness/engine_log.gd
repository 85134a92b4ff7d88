extends Logger
## Collects the engine's errors and warnings, which never change its exit code.

## Jolt prints this when the machine is busy. It is harmless.
const JOLT_JOB_WARNING := "Jolt Physics job system exceeded"

var errors: Array[String] = []
var warnings: Array[String] = []


func _log_error(
	_function: String,
	_file: String,
	_line: int,
	code: String,
	rationale: String,
	_editor_notify: bool,
	error_type: int,
	_script_backtraces: Array[ScriptBacktrace]
) -> void:
	var text := rationale if rationale else code
	if error_type != ERROR_TYPE_WARNING:
		errors.append(text)
	elif not text.begins_with(JOLT_JOB_WARNING):
		warnings.append(text)
