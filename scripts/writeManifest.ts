import { writeFileSync } from 'node:fs';
import { generatedFiles } from './manifest';

for (const [path, content] of Object.entries(generatedFiles())) writeFileSync(path, content);
