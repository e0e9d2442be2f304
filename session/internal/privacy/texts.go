package privacy

// MaskAll is Mask for the texts of a page in their order. It also finds a value that is spread over several.
func (s *Filter) MaskAll(texts []string) {
	if s == nil {
		return
	}
	s.prepare()
	copy(texts, s.spellings.ReplaceAll(texts))
	copy(texts, s.memory.Values().ReplaceAll(texts))
	for i, text := range texts {
		texts[i] = s.shapes.Mask(text)
	}
}
