import './ui/tokens.css'
import './ui/base.css'
import { createRoot } from 'react-dom/client'
import { App } from './app/app'
import { registerFeatures, type Feature } from './app/feature'
import { start } from './app/start'

registerFeatures(
  Object.values(import.meta.glob<Feature>('./features/*/feature.tsx', { eager: true, import: 'feature' })),
)
createRoot(document.getElementById('root')!).render(<App />)
void start()
