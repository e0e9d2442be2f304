package link

// uses passes the current tab on as the one last used, in the background and in the order of the uses.
type uses struct {
	// told is closed once the latest has been passed on.
	told chan struct{}
}

func (u *uses) tell(l *Link) {
	name, tab, among := l.Name(), l.Current(), l.Group()
	if l.options.TabUsed == nil || tab.ID == 0 {
		return
	}
	if l.Browser().Grouped() {
		among = nil
	}
	earlier, told := u.told, make(chan struct{})
	u.told = told
	l.options.Loop.Go(func() {
		defer close(told)
		if earlier != nil {
			<-earlier
		}
		l.options.TabUsed(name, tab, among)
	})
}
