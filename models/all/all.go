// Package all registers every embedded model. Import it for that effect:
//
//	import _ "github.com/dialsieve/dialsieve/models/all"
package all

import (
	_ "github.com/dialsieve/dialsieve/models/cdr"    // Callers, from call records
	_ "github.com/dialsieve/dialsieve/models/ensms"  // English text messages
	_ "github.com/dialsieve/dialsieve/models/kocall" // Korean calls
	_ "github.com/dialsieve/dialsieve/models/zhcall" // Chinese calls
)
