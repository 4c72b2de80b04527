import 'monaco-editor/features/register.all'
import { editor } from 'monaco-editor/editor'

editor.create(document.body, { value: 'Gets data.', editContext: false })
