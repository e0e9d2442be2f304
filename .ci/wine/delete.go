package windows

// Wine 8 lacks the newer call that deletes a file, and refuses it with a status that Go does not fall back on.
func init() { TestDeleteatFallback = true }
